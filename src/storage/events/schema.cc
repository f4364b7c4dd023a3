#include "storage/events/schema.h"

#include <array>

#include "storage/events/format_1.h"

namespace eyelid::storage {
namespace {

// Any change to the tables needs a new format number, a migration, and a fixture in tests/stored.
constexpr int kFormat = 2;

// Times are in microseconds: from the start of the file in a scan, and from 1970 in a hub. Boxes
// are in fractions of the picture. A BLOB is a record or a list as ToBytes() writes it, and is NULL
// for an empty list. A table is made only if it is absent, so that a migration can add the rest.
constexpr const char* kTables = R"(
CREATE TABLE IF NOT EXISTS events (
  id INTEGER PRIMARY KEY, file INTEGER, number INTEGER, camera TEXT, source TEXT, pending INTEGER,
  origin INTEGER, confirmed INTEGER, start INTEGER, until INTEGER,
  labels BLOB, departed_labels BLOB, zones BLOB, score REAL, best_time INTEGER, best_boxes BLOB,
  boxes BLOB, possible INTEGER, stationary INTEGER, open INTEGER, unfinished INTEGER,
  first_empty INTEGER, continues_in_next_file INTEGER,
  snapshot TEXT, clip TEXT, clip_start INTEGER, snapshot_bytes INTEGER, clip_bytes INTEGER,
  picture_width INTEGER, clip_until INTEGER);
CREATE INDEX IF NOT EXISTS events_by_file ON events (file, number) WHERE file IS NOT NULL;
CREATE INDEX IF NOT EXISTS events_by_camera ON events (camera) WHERE camera IS NOT NULL;
CREATE INDEX IF NOT EXISTS events_by_age ON events (confirmed, snapshot_bytes, clip_bytes);
CREATE TABLE IF NOT EXISTS subjects (
  event INTEGER REFERENCES events ON DELETE CASCADE, number INTEGER,
  label TEXT, path BLOB, zones BLOB,
  PRIMARY KEY (event, number)) WITHOUT ROWID;

-- A scan's header, its files, and its cameras' views, which are called stations here.
CREATE TABLE IF NOT EXISTS head (id INTEGER PRIMARY KEY CHECK (id = 1), record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS files (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, camera TEXT NOT NULL, view INTEGER NOT NULL,
  place INTEGER NOT NULL, rank INTEGER NOT NULL, bytes INTEGER NOT NULL, written INTEGER NOT NULL,
  changed INTEGER NOT NULL, content TEXT NOT NULL, complete INTEGER NOT NULL,
  settled INTEGER NOT NULL, record BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS files_in_order ON files (camera, place, rank);
CREATE TABLE IF NOT EXISTS stations (
  camera TEXT NOT NULL, view INTEGER NOT NULL, medium INTEGER NOT NULL, record BLOB NOT NULL,
  PRIMARY KEY (camera, view, medium));
CREATE TABLE IF NOT EXISTS thumbnails (
  camera TEXT NOT NULL, view INTEGER NOT NULL, record BLOB NOT NULL, PRIMARY KEY (camera, view));

-- A hub's cameras, when they watched and slept, and the room that it keeps for a full disk.
CREATE TABLE IF NOT EXISTS cameras (name TEXT PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS watched (
  camera TEXT NOT NULL, start INTEGER NOT NULL, until INTEGER NOT NULL,
  PRIMARY KEY (camera, start));
CREATE TABLE IF NOT EXISTS sleep_periods (
  camera TEXT NOT NULL, start INTEGER NOT NULL, until INTEGER NOT NULL,
  PRIMARY KEY (camera, start));
CREATE TABLE IF NOT EXISTS reserve (bytes BLOB);

-- The log comes last, because tables are salvaged in this order, and it is the least to lose.
CREATE TABLE IF NOT EXISTS observations (
  id INTEGER PRIMARY KEY, file INTEGER, camera TEXT, received INTEGER, bytes INTEGER,
  time INTEGER, frame INTEGER, reason INTEGER, probability REAL, fail_open INTEGER, rank REAL,
  departures BLOB, returns BLOB);
CREATE INDEX IF NOT EXISTS observations_by_file ON observations (file) WHERE file IS NOT NULL;
CREATE TABLE IF NOT EXISTS detections (
  observation INTEGER REFERENCES observations ON DELETE CASCADE, number INTEGER, label TEXT,
  class INTEGER, score REAL, x REAL, y REAL, width REAL, height REAL, kind INTEGER,
  verdict INTEGER, reject_reason INTEGER, zones INTEGER,
  PRIMARY KEY (observation, number)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sightings (
  observation INTEGER REFERENCES observations ON DELETE CASCADE, number INTEGER, label TEXT,
  class INTEGER, score REAL, x REAL, y REAL, width REAL, height REAL, kind INTEGER,
  verdict INTEGER, reject_reason INTEGER, zones INTEGER,
  track INTEGER, motion_state INTEGER, confirmed INTEGER, newly_confirmed INTEGER,
  foreground INTEGER, trajectory BLOB,
  PRIMARY KEY (observation, number)) WITHOUT ROWID;)";

// These two write today's tables, so they lead straight to the current format.
constexpr std::array kScanMigrations = {
    Migration{.from = 1, .to = kFormat, .run = MigrateScanFromFormat1}};
constexpr std::array kHubMigrations = {
    Migration{.from = 1, .to = kFormat, .run = MigrateHubFromFormat1}};

}  // namespace

constexpr Schema kScanSchema{
    .application_id = 0x45794c67,  // "EyLg"
    .format = kFormat,
    .tables = kTables,
    .migrations = kScanMigrations,
    .remedy = "repeat that scan with --rescan to start afresh, or with another --out"};

constexpr Schema kHubSchema{.application_id = 0x45794c65,  // "EyLe"
                            .format = kFormat,
                            .tables = kTables,
                            .migrations = kHubMigrations,
                            .remedy = "the hub goes on with a new one"};

}  // namespace eyelid::storage
