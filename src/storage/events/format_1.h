#pragma once

// This header is slow to compile, so include it from .cc files only.

#include "storage/database/database.h"

namespace eyelid::storage {

// In format 1, a scan kept each file's log and events within the file's record, and a hub kept its
// events and cameras as JSON. These convert each to the current format.
void MigrateScanFromFormat1(SQLite::Database& database);
void MigrateHubFromFormat1(SQLite::Database& database);

// A damaged file in format 1 is salvaged into this schema, and then migrated.
Schema HubSchemaOfFormat1();

}  // namespace eyelid::storage
