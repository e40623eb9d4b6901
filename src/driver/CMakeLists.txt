add_layer_for_each_major(driver driver.c error_table.c platform.c quiet_probes.c ranges.c)
optimise_for_size(driver.c platform.c quiet_probes.c)
