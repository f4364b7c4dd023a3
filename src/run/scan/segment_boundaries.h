#pragma once

#include "storage/scans/records.h"

namespace eyelid::run {

// Where a video begins on the time line of the one before, if their clocks or their stamps show it
// to be the next segment. Its first analysed frame is at `first_frame`.
std::optional<Time> StartAfter(const storage::FileRecord& before, const storage::FileRecord& next,
                               Time first_frame);

// Whether the second was scanned as the next segment after the first.
bool WasNextTo(const storage::SegmentBoundary& before, const storage::SegmentBoundary& next);

}  // namespace eyelid::run
