#pragma once

#include <map>
#include <string>
#include <vector>

namespace eyelid::addons {

// Tracks which of the wanted labels one of Frigate's cameras has in view. Frigate publishes a count
// only when it changes, so nothing is known at first, and silence does not mean an empty view.
class FrigateCounts {
 public:
  // `find` lists Frigate labels or groups. If it is empty, people, vehicles and animals are wanted.
  explicit FrigateCounts(std::vector<std::string> find) : find_(std::move(find)) {}

  // `topic` is the part after the camera's name. A payload that is not a count is ignored.
  void ReadCount(const std::string& topic, const std::string& payload);
  // Reads a message from the topic camera_activity, which lists every camera's objects.
  void ReadActivity(const std::string& camera, const std::string& payload);
  // Forgets all counts. Call this when a message may have been missed.
  void Reset();

  [[nodiscard]] bool AnyPresent() const;
  // Returns whether the presence of every wanted label is known.
  [[nodiscard]] bool Known() const;

 private:
  [[nodiscard]] bool IsWanted(const std::string& label) const;

  std::vector<std::string> find_;
  std::map<std::string, bool> present_;  // Whether each label is in view.
  bool complete_ = false;  // True if any label missing from `present_` is known to be absent.
};

}  // namespace eyelid::addons
