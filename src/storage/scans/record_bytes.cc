#include "storage/scans/record_bytes.h"

#include <zlib.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cstring>
#include <sstream>

namespace cereal {

using namespace eyelid;
using namespace eyelid::storage;

// These field lists are the scan store's format: any change to one needs a new format number, and a
// migration. cereal finds them only in its own namespace or a record's, and not in an unnamed one.
// NOLINTBEGIN(bugprone-macro-parentheses,misc-use-anonymous-namespace)
#define EYELID_STORED(Record, ...)                    \
  template <typename Stream>                          \
  static void serialize(Stream& stream, Record& it) { \
    stream(__VA_ARGS__);                              \
  }

EYELID_STORED(Box, it.x, it.y, it.width, it.height)
EYELID_STORED(TimeSpan, it.start, it.end)
EYELID_STORED(WallClock, it.reading, it.utc)
EYELID_STORED(vision::Label, it.name, it.kind, it.confidence)
EYELID_STORED(vision::Zone::Corner, it.x, it.y)
EYELID_STORED(vision::Zone, it.name, it.polygon, it.ignore, it.labels)
EYELID_STORED(vision::Waypoint, it.time, it.box, it.zones)
EYELID_STORED(vision::Detection, it.label, it.score, it.box)
EYELID_STORED(vision::Finding, static_cast<vision::Detection&>(it), it.kind, it.verdict,
              it.reject_reason, it.zones)
EYELID_STORED(vision::Sighting, static_cast<vision::Finding&>(it), it.track, it.motion_state,
              it.confirmed, it.newly_confirmed, it.is_foreground, it.trajectory)
EYELID_STORED(vision::Departure, it.last, it.when)
EYELID_STORED(pipeline::Observation, it.sightings, it.departures, it.returns, it.reason,
              it.probability, it.fail_open, it.rank, it.time, it.frame_number, it.findings)
EYELID_STORED(pipeline::Subject, it.label, it.path, it.zones)
EYELID_STORED(pipeline::Scenery, it.detection, it.span)
EYELID_STORED(ReportedEvent, it.span, it.labels, it.subjects, it.score, it.best_time, it.best_boxes,
              it.boxes, it.departed_labels, it.zones, it.possible, it.stationary, it.open,
              it.files.snapshot, it.files.clip, it.files.clip_start, it.continues_in_next_file)
EYELID_STORED(pipeline::AuditCounts, it.skipped, it.skipped_time, it.checked, it.occupied,
              it.base_rate_checks, it.base_rate_finds)
EYELID_STORED(AnalysisCounts, it.analysed, it.audit)
EYELID_STORED(FileResult, it.is_picture, it.frame_rate, it.start, it.scanned, it.log, it.events,
              it.scenery, it.counts, it.failure, it.warnings, it.rejected_by_gate, it.recovered)
EYELID_STORED(SegmentBoundary, it.continues, it.joined, it.start, it.length, it.first_stamp,
              it.stationary)
EYELID_STORED(ResumePoint, it.time, it.counts)
EYELID_STORED(FileRecord, it.file, it.boundary, it.resume_point)
EYELID_STORED(GateResult, it.medium, it.started_from, it.stored_as, it.trained, it.refused,
              it.distilled, it.threshold, it.use_quarters, it.fail_open)
EYELID_STORED(ViewRecord, it.view, it.size, it.picture, it.zones, it.gate)
EYELID_STORED(Costs, it.frames_decoded, it.frames_analysed, it.frames_taught, it.crop_calls,
              it.second_pass_files, it.second_pass_calls, it.second_pass_events, it.wall_s,
              it.decode_s, it.gate_s, it.teacher_s, it.training_s)
EYELID_STORED(ScanInfo, static_cast<Costs&>(it), it.state, it.root, it.teacher, it.labels,
              it.looked_for, it.recall, it.may_skip_pictures, it.notices, it.unfinished,
              it.files_listed, it.files_earlier, it.files_ignored)
EYELID_STORED(ScanHeader, it.scan, it.settings_key, it.paths, it.shard.index, it.shard.count,
              it.cameras_hash, it.runs)

#undef EYELID_STORED
// NOLINTEND(bugprone-macro-parentheses,misc-use-anonymous-namespace)

}  // namespace cereal

namespace eyelid::storage {
namespace {

// A reader ignores what follows the fields that it knows, so a record may gain fields at its end.
// This function returns the field that a record has gained, which is zero if it was not stored.
template <typename Record>
auto& AddedField(Record& record) {
  if constexpr (requires { record.scan; }) {
    return record.scan.frames_skimmed;
  } else {
    return record.file.release;
  }
}
template <typename Record>
constexpr bool kHasAddedField = !std::is_same_v<Record, ViewRecord>;

uint32_t Checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

template <typename Record>
std::string ToBytes(const Record& record) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive out(stream);
  out(record);
  if constexpr (kHasAddedField<Record>) out(AddedField(record));
  out(Checksum(stream.view()));
  return std::move(stream).str();
}

template <typename Record>
Record FromBytes(std::string_view bytes) {
  uint32_t checksum = 0;
  if (bytes.size() > sizeof(checksum)) {
    std::memcpy(&checksum, bytes.end() - sizeof(checksum), sizeof(checksum));
    bytes.remove_suffix(sizeof(checksum));
  }
  if (bytes.empty() || checksum != Checksum(bytes))
    throw DamagedRecord("a record does not match its checksum");
  std::istringstream stream{std::string(bytes)};
  Record record;
  cereal::BinaryInputArchive{stream}(record);
  if constexpr (kHasAddedField<Record>) {
    AddedField(record) = 0;
    if (stream.peek() != EOF) cereal::BinaryInputArchive{stream}(AddedField(record));
  }
  return record;
}

template std::string ToBytes(const ScanHeader&);
template std::string ToBytes(const FileRecord&);
template std::string ToBytes(const ViewRecord&);
template ScanHeader FromBytes(std::string_view);
template FileRecord FromBytes(std::string_view);
template ViewRecord FromBytes(std::string_view);

}  // namespace eyelid::storage
