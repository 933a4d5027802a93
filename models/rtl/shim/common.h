// What every build of the RTL includes, precompiled once.
#include <verilated.h>
#include <verilated_cov.h>
#include <verilated_sc.h>

#include <systemc>
