#pragma once

#include <map>

#include "base/time.h"
#include "transport/bus.h"

namespace eyelid::addons {

// MQTT topics that wake a camera outright, such as a PIR sensor's.
class Triggers {
 public:
  explicit Triggers(std::vector<std::string> filters) : filters_(std::move(filters)) {}

  void Read(const transport::Message& message, Time now);
  [[nodiscard]] bool Firing(Time now) const;
  // Until some trigger has fired, the topics may be mistyped.
  [[nodiscard]] bool has_fired() const { return has_fired_; }

 private:
  std::vector<std::string> filters_;
  // The time for which each topic keeps the camera awake.
  std::map<std::string, TimeSpan> holds_;
  bool has_fired_ = false;
};

}  // namespace eyelid::addons
