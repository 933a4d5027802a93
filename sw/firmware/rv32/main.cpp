// The firmware that the commands run under node.core = rv32.
#include "sw/firmware/collective/collective_program.h"
#include "sw/firmware/migration_program.h"
#include "sw/firmware/rv32/bare_hal.h"
#include "sw/firmware/transport/transport_program.h"

namespace flitcube {
namespace {

// Each is a function of its own, so that a role pays only for the state that it has.
[[gnu::noinline, gnu::flatten]] void serve_moves() {
  MigrationProgram program;
  serve(program);
}

[[gnu::noinline]] void serve_framed_moves() {
  MigrationProgram inner;
  TransportProgram program(inner);
  serve(program);
}

[[gnu::noinline]] void serve_collectives() {
  CollectiveProgram program;
  serve(program);
}

}  // namespace
}  // namespace flitcube

int main() {
  using namespace flitcube;
  const auto role = static_cast<Role>(FLITCUBE(ROLE));
  if (role == Role::kMove) serve_moves();
  if (role == Role::kFramedMove) serve_framed_moves();
  if (role == Role::kCollective) serve_collectives();
  __builtin_trap();
}
