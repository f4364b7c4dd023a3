#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/image.h"
#include "base/time.h"
#include "vision/types/labels.h"

namespace eyelid::vision {

// A frame to label. A real teacher needs only the picture; a recorded one needs only the rest.
struct TeacherInput {
  const Image* picture = nullptr;
  std::string_view source;  // The file's path from the root of the scan.
  int64_t frame_number = 0;
  Time time{};
  bool whole = true;  // The picture is all of that frame, and not a close look at a part.
};

// The heavy detector.
class Teacher {
 public:
  virtual ~Teacher() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::vector<Label> labels() const = 0;

  // The same for two teachers only if one's gates will do for the other.
  [[nodiscard]] virtual std::string identity() const { return name(); }
  // Whether it looks at the picture, and so can be shown a part of one.
  [[nodiscard]] virtual bool uses_pixels() const { return true; }
  // Whether, for some video of this scan, it gives each label in one frame only. A gate would learn
  // from it that subjects are nothing, and might skip that frame.
  [[nodiscard]] virtual bool lists_representative_frames() const { return false; }

  // With --jobs, several threads call it at once.
  // Includes boxes below the working threshold. Throws std::runtime_error when it cannot tell,
  // since an empty list means that nothing is there.
  virtual std::vector<Detection> Detect(const TeacherInput& query) = 0;
};

}  // namespace eyelid::vision
