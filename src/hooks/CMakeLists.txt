add_layer_for_each_major(hooks accounts.c array_size.c budget.c contexts.c copies.c hooks.c lean.c
  limit.c limit_graphs.c limit_pools.c made_pools.c peers.c pinning.c sleeping.c stack_need.c
  stacks.c waits.c)
keep_prologues_movable("limit.c;limit_pools.c;pinning.c")
optimise_for_size(array_size.c budget.c contexts.c hooks.c lean.c limit_graphs.c made_pools.c peers.c
  stack_need.c stacks.c)
