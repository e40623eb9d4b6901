// One random step each, which may make several calls, valid or not.
#pragma once

#include "world.h"

void copy(World &world, Chance &chance);
void copy_rectangle(World &world, Chance &chance);
void fill(World &world, Chance &chance);
void launch(World &world, Chance &chance);

void use_memory(World &world, Chance &chance);
void use_stream(World &world, Chance &chance);
void use_event(World &world, Chance &chance);
void capture(World &world, Chance &chance);
void change_context(World &world, Chance &chance);
void reset(World &world, Chance &chance);
