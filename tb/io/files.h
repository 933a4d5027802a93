#pragma once

#include "sw/base/files.h"
