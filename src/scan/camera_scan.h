#pragma once

#include "scan/scan_context.h"

namespace eyelid {

// Does what earlier runs have left of one camera's files, and any second pass. Only trouble with
// the results throws.
void ScanCamera(ScanContext& scan, const CameraFiles& camera);

}  // namespace eyelid
