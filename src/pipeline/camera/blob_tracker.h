#pragma once

#include <optional>
#include <span>
#include <vector>

#include "vision/gate/blobs.h"

namespace eyelid::pipeline {

// Tracks blobs from frame to frame, and says when one is due to be shown to the teacher: soon after
// it appears, and then less and less often for as long as it moves. Nothing here is learned, so a
// gate that has been taught to ignore a passing shadow cannot hide a person who looks like it.
class BlobTracker {
 public:
  BlobTracker();

  // Takes the blobs of the next frame, and the cells of the subjects that are already known.
  // Returns whether that frame should be sent. It allocates nothing.
  bool Update(Time time, Time interval, std::span<const vision::Blob> blobs,
              const vision::CellMask& subjects);
  // Records that the frame of this time was sent.
  void OnRequest(Time time);
  // The teacher has classified what is in these cells, so the blobs there need few more requests.
  void OnClassified(const vision::CellMask& cells);
  // The teacher was unsure of what is in these cells, so the blobs there need frequent requests.
  void OnUnsure(const vision::CellMask& cells);

 private:
  struct Track {
    vision::Blob blob;             // The blob as it was last seen.
    vision::Blob blob_at_request;  // The blob as it was at the last request.
    Time first_seen{};
    Time last_seen{};
    std::optional<Time> last_request;
    bool classified = false;

    [[nodiscard]] bool RequestDue(Time now, Time interval) const;
  };

  Track* Nearest(const vision::Blob& blob, Time now);

  std::vector<Track> tracks_;
};

}  // namespace eyelid::pipeline
