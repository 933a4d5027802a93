#include "tests/support/program.h"
