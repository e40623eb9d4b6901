add_layer_for_each_major(hooks lean.c pinning.c queues.c sleeping.c stack_need.c stacks.c)
