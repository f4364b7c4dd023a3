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
  bool whole = true;  // The picture is the whole frame, and not a crop of it.
};

// The heavy detector.
class Teacher {
 public:
  virtual ~Teacher() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::vector<Label> labels() const = 0;

  // Two teachers have the same identity only if gates trained by one suit the other.
  [[nodiscard]] virtual std::string identity() const { return name(); }
  // Whether the teacher reads the picture, and so can be given a crop of one.
  [[nodiscard]] virtual bool uses_pixels() const { return true; }
  // Whether, for some video of this scan, the teacher gives each label in one frame only. A gate
  // would learn from the other frames to ignore subjects, and might skip that one frame.
  [[nodiscard]] virtual bool lists_representative_frames() const { return false; }

  // Returns the boxes in a frame, including those below the label's threshold. Throws
  // std::runtime_error when it cannot tell, since an empty list means that nothing is there. With
  // --jobs, several threads call it at once.
  virtual std::vector<Detection> Detect(const TeacherInput& input) = 0;
};

}  // namespace eyelid::vision
