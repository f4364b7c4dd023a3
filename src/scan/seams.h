#pragma once

#include "ledger/records.h"

namespace eyelid {

// Where a video begins on the time line of the one before, if their clocks or their stamps show it
// to be the next segment. Its first analysed frame is at `first_frame`.
std::optional<Time> StartAfter(const LedgerEntry& before, const LedgerEntry& next,
                               Time first_frame);

// Whether the second was scanned as the next segment after the first.
bool WasNextTo(const Seam& before, const Seam& next);

}  // namespace eyelid
