#include "models/router/separable_allocator.h"

namespace flitcube {

SeparableAllocator::SeparableAllocator(Arbiter policy, unsigned requesters, unsigned resources)
    : requesters_(requesters), resources_(resources) {
  for (Side& requester : requesters_) requester.arbiter = make_arbiter(policy, resources);
  for (Side& resource : resources_) resource.arbiter = make_arbiter(policy, requesters);
}

void SeparableAllocator::request(unsigned requester, unsigned resource) {
  std::vector<unsigned>& requests = resources_[resource].candidates;
  if (requests.empty() || requests.back() != requester) requests.push_back(requester);
  is_asked_ = true;
}

void SeparableAllocator::allocate() {
  if (!is_asked_) return;
  for (unsigned index = 0; index < resources_.size(); ++index) {
    Side& resource = resources_[index];
    if (resource.candidates.empty()) continue;
    resource.choice = resource.arbiter->pick(resource.candidates);
    requesters_[resource.choice].candidates.push_back(index);
  }
  for (Side& requester : requesters_) {
    if (requester.candidates.empty()) continue;
    requester.choice = requester.arbiter->pick(requester.candidates);
  }
}

std::optional<unsigned> SeparableAllocator::granted(unsigned requester) const {
  const Side& side = requesters_[requester];
  return side.candidates.empty() ? std::nullopt : std::optional(side.choice);
}

void SeparableAllocator::commit() {
  if (!is_asked_) return;
  for (Side& requester : requesters_) {
    if (requester.candidates.empty()) continue;
    const Side& resource = resources_[requester.choice];
    requester.arbiter->commit(requester.candidates, requester.choice);
    resource.arbiter->commit(resource.candidates, resource.choice);
    requester.candidates.clear();
  }
  for (Side& resource : resources_) resource.candidates.clear();
  is_asked_ = false;
}

}  // namespace flitcube
