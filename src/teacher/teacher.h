#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.h"
#include "core/labels.h"
#include "core/time.h"

namespace eyelid {

// A frame to label. A real teacher needs only the picture; a recorded one needs only the rest.
struct Query {
  const Image* picture = nullptr;
  std::string_view source;  // The file's path from the root of the scan.
  int64_t frame_number = 0;
  Time time{};
};

// The heavy detector.
class Teacher {
 public:
  virtual ~Teacher() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::vector<Label> labels() const = 0;

  // Includes boxes below the working threshold. Throws std::runtime_error when it cannot tell,
  // since an empty list means that nothing is there.
  virtual std::vector<Detection> Detect(const Query& query) = 0;
};

}  // namespace eyelid
