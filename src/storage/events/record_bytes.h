#pragma once

// Turns the records and lists that are stored whole into bytes, and back. This header is slow to
// compile, so include it from .cc files only.

#include <zlib.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cstring>
#include <sstream>

#include "storage/database/database.h"
#include "storage/events/camera_record.h"
#include "storage/events/records.h"

// Lists a record's stored fields. Any change but a field at the end of a whole record makes a new
// format, and format_1.cc then needs its own copy of the old list. cereal looks for the list in the
// record's namespace or its own. NOLINTBEGIN(bugprone-macro-parentheses)
#define EYELID_STORED(Record, ...)                     \
  template <typename Stream>                           \
  void serialize(Stream& stream, eyelid::Record& it) { \
    stream(__VA_ARGS__);                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace cereal {

EYELID_STORED(Box, it.x, it.y, it.width, it.height)
EYELID_STORED(TimeSpan, it.start, it.end)
EYELID_STORED(WallClock, it.reading, it.utc)
EYELID_STORED(vision::Label, it.name, it.kind, it.confidence)
EYELID_STORED(vision::Zone::Corner, it.x, it.y)
EYELID_STORED(vision::Zone, it.name, it.polygon, it.ignore, it.labels)
EYELID_STORED(vision::Waypoint, it.time, it.box, it.zones)
EYELID_STORED(vision::Detection, it.label, it.score, it.box)
EYELID_STORED(vision::Finding, static_cast<eyelid::vision::Detection&>(it), it.kind, it.verdict,
              it.reject_reason, it.zones)
EYELID_STORED(vision::Sighting, static_cast<eyelid::vision::Finding&>(it), it.track,
              it.motion_state, it.confirmed, it.newly_confirmed, it.is_foreground, it.trajectory)
EYELID_STORED(vision::Departure, it.last, it.when)
EYELID_STORED(pipeline::LabelledBox, it.label, it.kind, it.score, it.box, it.is_foreground)
EYELID_STORED(pipeline::Scenery, it.detection, it.span)
EYELID_STORED(pipeline::StationaryMap::Object, it.last, it.last_seen, it.times_missed)
// A checkpoint's unfinished event is stored with the other events.
EYELID_STORED(pipeline::Checkpoint, it.stationary.objects, it.next_track)
EYELID_STORED(pipeline::AuditCounts, it.skipped, it.skipped_time, it.checked, it.occupied,
              it.base_rate_checks, it.base_rate_finds)
EYELID_STORED(storage::AnalysisCounts, it.analysed, it.audit)
EYELID_STORED(storage::FileResult, it.is_picture, it.frame_rate, it.start, it.scanned, it.scenery,
              it.counts, it.failure, it.warnings, it.rejected_by_gate, it.recovered, it.release)
EYELID_STORED(storage::SegmentBoundary, it.continues, it.joined, it.start, it.length,
              it.first_stamp, it.checkpoint)
EYELID_STORED(storage::ResumePoint, it.time, it.counts)
EYELID_STORED(storage::RowChecksums, it.log_size, it.log, it.event_count, it.events)
EYELID_STORED(storage::FileRecord, it.boundary, it.resume_point, it.file)
EYELID_STORED(storage::GateResult, it.medium, it.started_from, it.stored_as, it.trained, it.refused,
              it.distilled, it.threshold, it.use_quarters, it.fail_open)
EYELID_STORED(storage::ViewRecord, it.view, it.size, it.picture, it.zones, it.gate)
EYELID_STORED(storage::Costs, it.frames_decoded, it.frames_analysed, it.frames_taught,
              it.crop_calls, it.second_pass_files, it.second_pass_calls, it.second_pass_events,
              it.wall_s, it.decode_s, it.gate_s, it.teacher_s, it.training_s)
EYELID_STORED(storage::ScanInfo, static_cast<eyelid::storage::Costs&>(it), it.state, it.root,
              it.teacher, it.labels, it.looked_for, it.recall, it.may_skip_pictures, it.notices,
              it.unfinished, it.files_listed, it.files_earlier, it.files_ignored)
EYELID_STORED(storage::ScanHeader, it.scan, it.settings_key, it.paths, it.shard.index,
              it.shard.count, it.cameras_hash, it.runs, it.scan.frames_skimmed)
EYELID_STORED(storage::CameraRecord::Edit, it.zones, it.replaced)
EYELID_STORED(storage::CameraRecord, it.name, it.remote, it.first_seen, it.done.boot, it.done.next,
              it.watched_since, it.checkpoint, it.edit, it.entities)

}  // namespace cereal

namespace eyelid::storage {

inline uint32_t Crc32(std::string_view bytes, uint32_t so_far = 0) {
  return crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// Returns the values one after another, followed by a checksum.
template <typename... Values>
std::string ToBytes(const Values&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive out(stream);
  out(values...);
  out(Crc32(stream.view()));
  return std::move(stream).str();
}

// Reads the first values of those that ToBytes() was given. Any that the bytes end before are zero
// or empty, so a record may gain a field at its end. Throws DamagedRecord.
template <typename... Values>
void FromBytes(std::string_view bytes, Values&... values) try {
  constexpr size_t kRoomForNewFields = 64;
  uint32_t checksum = 0;
  if (bytes.size() > sizeof(checksum)) {
    std::memcpy(&checksum, bytes.end() - sizeof(checksum), sizeof(checksum));
    bytes.remove_suffix(sizeof(checksum));
  }
  if (bytes.empty() || checksum != Crc32(bytes))
    throw DamagedRecord("a record does not match its checksum");
  std::istringstream stream(std::string(bytes).append(kRoomForNewFields, '\0'));
  cereal::BinaryInputArchive{stream}(values...);
} catch (const cereal::Exception&) {
  throw DamagedRecord("a record is too short");
}

}  // namespace eyelid::storage
