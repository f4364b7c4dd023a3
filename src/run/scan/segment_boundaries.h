#pragma once

#include "storage/events/records.h"

namespace eyelid::run {

// Returns where `next` begins on the time line of `before`, if their clocks or their timestamps
// show it to be the next segment. Its first analysed frame is at `first_frame`.
std::optional<Time> StartAfter(const storage::FileRecord& before, const storage::FileRecord& next,
                               Time first_frame);

// Returns whether `next` was scanned as the segment directly after `before`.
bool WasNextTo(const storage::SegmentBoundary& before, const storage::SegmentBoundary& next);

}  // namespace eyelid::run
