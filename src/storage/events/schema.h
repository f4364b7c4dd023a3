#pragma once

// This header is slow to compile, so include it from .cc files only.

#include "storage/database/database.h"

namespace eyelid::storage {

// A scan's store and a hub's have the same tables. They differ in their application ids, so that
// neither is taken for the other, and in what they were before format 2.
extern const Schema kScanSchema;
extern const Schema kHubSchema;

}  // namespace eyelid::storage
