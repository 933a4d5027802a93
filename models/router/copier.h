#pragma once

namespace flitcube {

// Follows the copy that a multicast drops here. Each of the two outputs takes a flit by itself,
// and it leaves its buffer once both have. The head goes to the ejection channel first, so no
// packet holds a later router's channel while it waits for this one.
class Copier {
 public:
  // Whether the front flit has yet to be copied. `asks` is a head's bit for that.
  bool is_due(bool is_head, bool asks) const { return (is_head ? asks : forks_) && !copied_; }
  // The link has taken the front flit, and the copy has not.
  bool is_sent() const { return sent_; }
  // The copy gets one header flit: the one with the end mark.
  bool drops(bool is_head, bool holds_end_mark, bool tail) const {
    return (is_head || in_header_) && !holds_end_mark && !tail;
  }

  void on_copied(bool was_dropped) {
    copied_ = true;
    in_header_ = was_dropped;
  }
  void on_sent() { sent_ = true; }
  void on_popped(bool was_head) {
    if (was_head) forks_ = copied_;
    copied_ = sent_ = false;
  }

 private:
  // Of the packet.
  bool forks_ = false;
  bool in_header_ = false;
  // Of its front flit.
  bool copied_ = false;
  bool sent_ = false;
};

}  // namespace flitcube
