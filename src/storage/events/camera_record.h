#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/events/checkpoint.h"

namespace eyelid::storage {

// The hub's position in a camera's sequence of requests.
struct Cursor {
  int64_t boot = -1;
  int64_t next = 0;

  bool operator==(const Cursor&) const = default;
};

// What a hub stores of one live camera.
struct CameraRecord {
  struct Edit {
    std::vector<vision::Zone> zones;
    std::vector<vision::Zone> replaced;  // The config's zones at the time of the edit.
  };

  std::string name;
  bool remote = false;
  Time first_seen{};
  Cursor done;
  // The camera's current watched span begins no earlier than this. After a lost frame, it is empty
  // until the next response.
  std::optional<Time> watched_since;
  pipeline::Checkpoint checkpoint;    // The state of its log, as of `done`.
  std::optional<Edit> edit;           // The zones that were drawn on the dashboard.
  std::vector<std::string> entities;  // The entities that have been published to Home Assistant.
};

}  // namespace eyelid::storage
