add_layer_for_each_major(hooks contexts.c copies.c hooks.c lean.c pinning.c sleeping.c stack_need.c
  stacks.c waits.c)
keep_prologues_movable(pinning.c)
