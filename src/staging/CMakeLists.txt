add_layer_for_each_major(staging admission.c chain.c chain_cache.c cost_model.c feed.c geometry.c
  helper.c host_side.c pace.c pool.c ring.c self_test.c set_up.c slots.c staging.c transfer.c
  workers.c)
optimise_for_size(chain.c self_test.c set_up.c)
