add_layer_for_each_major(hooks contexts.c copies.c hooks.c lean.c peers.c pinning.c sleeping.c
  stack_need.c stacks.c waits.c)
keep_prologues_movable(pinning.c)
set_source_files_properties(peers.c PROPERTIES COMPILE_OPTIONS -Os)
