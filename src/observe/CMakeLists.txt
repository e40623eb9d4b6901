add_layer(counters counters.c)
add_layer(log log.c log_file.c)
add_layer_for_each_major(call_log call_log.c call_record.c)
add_layer(unfinished unfinished.c)
