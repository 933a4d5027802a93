#include "tb/checkers/verdict.h"
