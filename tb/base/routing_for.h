#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "models/fabric/fabric.h"
#include "sw/routing/routing.h"

namespace flitcube {

// The policy of that name, shown what the sources of `fabric` can see.
inline std::unique_ptr<Routing> routing_for(const Fabric& fabric, std::string_view name,
                                            std::optional<VcClass> vc_class = std::nullopt) {
  return routing_policy(name).make({fabric.topology(), fabric.config().router.vcs, vc_class});
}

}  // namespace flitcube
