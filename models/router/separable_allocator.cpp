#include "models/router/separable_allocator.h"

#include <algorithm>

namespace flitcube {

SeparableAllocator::SeparableAllocator(Arbiter policy, Matching matching, unsigned requesters,
                                       unsigned resources)
    : is_input_first_(matching == Matching::kInputFirst),
      proposers_(is_input_first_ ? requesters : resources),
      accepters_(is_input_first_ ? resources : requesters) {
  for (Side& proposer : proposers_) proposer.arbiter = make_arbiter(policy, accepters_.size());
  for (Side& accepter : accepters_) accepter.arbiter = make_arbiter(policy, proposers_.size());
}

void SeparableAllocator::Side::add(unsigned candidate, bool candidate_speculates) {
  if (candidate_speculates && !speculates) return;
  if (candidate_speculates != speculates) candidates.clear();
  speculates = candidate_speculates;
  const auto place = std::ranges::lower_bound(candidates, candidate);
  if (place == candidates.end() || *place != candidate) candidates.insert(place, candidate);
}

void SeparableAllocator::Side::clear() {
  candidates.clear();
  speculates = true;
}

void SeparableAllocator::request(unsigned requester, unsigned resource, bool speculates) {
  if (is_input_first_) {
    proposers_[requester].add(resource, speculates);
  } else {
    proposers_[resource].add(requester, false);
  }
  is_asked_ = true;
}

void SeparableAllocator::allocate() {
  if (!is_asked_) return;
  for (unsigned index = 0; index < proposers_.size(); ++index) {
    Side& proposer = proposers_[index];
    if (proposer.candidates.empty()) continue;
    proposer.choice = proposer.arbiter->pick(proposer.candidates);
    accepters_[proposer.choice].add(index, proposer.speculates);
  }
  for (Side& accepter : accepters_) {
    if (accepter.candidates.empty()) continue;
    accepter.choice = accepter.arbiter->pick(accepter.candidates);
  }
}

std::optional<unsigned> SeparableAllocator::granted(unsigned requester) const {
  const Side& side = (is_input_first_ ? proposers_ : accepters_)[requester];
  if (side.candidates.empty()) return std::nullopt;
  const Side& resource = (is_input_first_ ? accepters_ : proposers_)[side.choice];
  return resource.choice == requester ? std::optional(side.choice) : std::nullopt;
}

void SeparableAllocator::commit() {
  if (!is_asked_) return;
  for (Side& accepter : accepters_) {
    if (accepter.candidates.empty()) continue;
    const Side& proposer = proposers_[accepter.choice];
    accepter.arbiter->commit(accepter.candidates, accepter.choice);
    proposer.arbiter->commit(proposer.candidates, proposer.choice);
    accepter.clear();
  }
  for (Side& proposer : proposers_) proposer.clear();
  is_asked_ = false;
}

}  // namespace flitcube
