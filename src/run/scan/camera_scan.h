#pragma once

#include "run/scan/scan_context.h"

namespace eyelid::run {

// Scans whatever earlier runs have left of one camera's files, then makes any second pass. Only an
// error with the output throws.
void ScanCamera(ScanContext& scan, const CameraFiles& camera);

}  // namespace eyelid::run
