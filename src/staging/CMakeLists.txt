add_layer_for_each_major(staging admission.c chain.c chain_cache.c claims.c cost_model.c
  direct_upload.c feed.c feeding.c geometry.c helper.c host_side.c pace.c pool.c ring.c self_test.c
  set_up.c slots.c staging.c transfer.c workers.c)
