#pragma once

#include <map>
#include <string>
#include <vector>

namespace eyelid::addons {

// Which of the wanted labels one of Frigate's cameras has in view. Frigate publishes a count only
// when it changes, so nothing is known at first, and no news does not mean that the view is empty.
class FrigateCounts {
 public:
  // Takes Frigate's labels, or groups. With none, all three groups are wanted.
  explicit FrigateCounts(std::vector<std::string> find) : find_(std::move(find)) {}

  // `topic` is the part after the camera's name. What is no count is ignored.
  void ReadCount(const std::string& topic, const std::string& payload);
  // From the topic camera_activity, which lists every camera's objects.
  void ReadActivity(const std::string& camera, const std::string& payload);
  // For when a message may have been missed.
  void Reset();

  [[nodiscard]] bool AnyPresent() const;
  // Whether every wanted label has been accounted for.
  [[nodiscard]] bool Known() const;

 private:
  [[nodiscard]] bool IsWanted(const std::string& label) const;

  std::vector<std::string> find_;
  std::map<std::string, bool> present_;  // By label.
  bool complete_ = false;                // Any label that is not in that is absent.
};

}  // namespace eyelid::addons
