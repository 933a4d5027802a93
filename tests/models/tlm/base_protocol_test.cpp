#include "tests/models/tlm/platform.h"

namespace flitcube {
namespace {

TEST(BaseProtocol, NamesEachRuleThatIsBroken) {
  const Kernel kernel;
  const Kernel::Scope scope(kernel);
  // A digit picks a payload. Letters are phases, or what is done to that payload or to the time.
  for (const auto& [steps, rule] :
       {std::pair<std::string_view, std::string_view>{"0Qq1Q0sRr1sRr", ""},
        {"0Q1Q", "waits for the last END_REQ"},
        {"0QqQ", "one transaction at a time"},
        {"0QsR1QsR", "waits for the last END_RESP"},
        {"0Qsr", "in their order"},
        {"0QsRq", "in their order"},
        {"0q", "starts with BEGIN_REQ"},
        {"0QR", "a response has a status"},
        {"0sQ", "a request has no status"},
        {"0wQ", "a streaming width"},
        {"0eQ", "byte enables have a length"},
        {"0QwsR", "attributes stay"},
        {"0QdsR", "only enabled bytes"},
        {"0tQtq", "backwards"},
        {"0Qfq", "acquired"},
        {"0Qx", "its own side"},
        {"0a", "TLM_ACCEPTED"}}) {
    std::vector<std::string> broken;
    BaseProtocol rules(broken);
    Access accesses[] = {{tlm::TLM_WRITE_COMMAND, 0, 0, {1}}, {tlm::TLM_READ_COMMAND, 0, 0, {1}}};
    for (Access& access : accesses) access.managed();
    Access* access = accesses;
    sc_time delay;
    for (const char step : steps) {
      if (step == '0' || step == '1') access = &accesses[step - '0'];
      if (step == 'Q') rules.on_phase(*access, tlm::BEGIN_REQ, delay, true);
      if (step == 'q' || step == 'x') rules.on_phase(*access, tlm::END_REQ, delay, step == 'x');
      if (step == 'R') rules.on_phase(*access, tlm::BEGIN_RESP, delay, false);
      if (step == 'r') rules.on_phase(*access, tlm::END_RESP, delay, true);
      if (step == 's') access->set_response_status(tlm::TLM_OK_RESPONSE);
      if (step == 'w') access->set_streaming_width(0);
      if (step == 'e') access->set_byte_enable_ptr(access->data.data());
      if (step == 'd') ++access->data[0];
      if (step == 'f') access->release();
      if (step == 't') delay = sc_time(1, SC_NS) - delay;
      if (step != 'a') continue;
      tlm::tlm_phase phase = tlm::BEGIN_REQ;
      rules.pass(*access, phase, delay, true, [&] {
        phase = tlm::END_REQ;
        return tlm::TLM_ACCEPTED;
      });
    }
    ASSERT_EQ(broken.size(), rule.empty() ? 0 : 1) << steps;
    for (const std::string& text : broken) EXPECT_NE(text.find(rule), text.npos) << text;
  }
}

TEST(BaseProtocol, CatchesATargetThatChangesAWrite) {
  System system;
  system.tiles[2].on_call = [](Payload& payload) { ++*payload.get_data_ptr(); };
  system.run({[&] { system.transport(0, {tlm::TLM_WRITE_COMMAND, 2, 0, {1}}); }});
  EXPECT_EQ(std::exchange(system.broken_rules, {}).size(), 1);
}

}  // namespace
}  // namespace flitcube
