#pragma once

#include "run/scan/scan_context.h"

namespace eyelid::run {

// Does what earlier runs have left of one camera's files, and any second pass. Only trouble with
// the results throws.
void ScanCamera(ScanContext& scan, const CameraFiles& camera);

}  // namespace eyelid::run
