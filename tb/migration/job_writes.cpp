#include "tb/migration/job_writes.h"

#include <algorithm>
#include <cmath>

namespace flitcube {

JobWrites::JobWrites(Fabric& fabric, Machine& machine, const std::vector<Image>& images,
                     const Live& live)
    : fabric_(fabric),
      machine_(machine),
      images_(images),
      live_(live),
      random_(fabric.config().seed, images.empty() ? 0 : images[0].key),
      start_(fabric.now()) {}

JobWrites::~JobWrites() {
  if (alarm_) fabric_.cancel_alarm(*alarm_);
}

void JobWrites::go_on() {
  constexpr std::uint64_t kWritesAPage = 40;
  ByteCount longest = 0;
  for (const Image& image : images_) longest = std::max(longest, image.bytes);
  writes_before_pause_ = kWritesAPage * divide_rounding_up(longest, live_.page_bytes);
  if (alarm_) return;
  writes_ = static_cast<std::uint64_t>(static_cast<double>(fabric_.now() - start_) *
                                       live_.dirty_rate / live_.page_bytes);
  await_next();
}

void JobWrites::await_next() {
  alarm_.reset();
  if (live_.dirty_rate == 0 || writes_before_pause_ == 0) return;
  --writes_before_pause_;
  const double after =
      std::ceil(static_cast<double>(++writes_) * live_.page_bytes / live_.dirty_rate);
  if (after < kMaxCycle)
    alarm_ = fabric_.set_alarm(std::max(fabric_.now(), start_ + static_cast<Cycle>(after)), *this);
}

void JobWrites::on_wake(Cycle /*now*/) {
  for (const Image& image : images_) {
    if (image.bytes == 0) continue;
    const auto page = random_.below(divide_rounding_up(image.bytes, live_.page_bytes));
    const auto start = static_cast<Address>(page * live_.page_bytes);
    const ByteCount bytes = std::min(live_.page_bytes, image.bytes - start);
    page_.resize(divide_rounding_up(bytes, 8U));
    std::uint64_t word = random_.next();
    for (std::uint64_t& own : page_) own = ++word;
    const std::span content(reinterpret_cast<const std::uint8_t*>(page_.data()), bytes);
    if (page == live_.untracked_page) {
      std::ranges::copy(content, &machine_.memory(image.from)[start]);
    } else {
      machine_.write_as_job(image.from, start, content);
    }
  }
  await_next();
}

}  // namespace flitcube
