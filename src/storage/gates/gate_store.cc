#include "storage/gates/gate_store.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "storage/database/database.h"
#include "storage/gates/encoding.h"
#include "vision/track/correlation.h"

namespace eyelid::storage {
namespace {

namespace fs = std::filesystem;
using SQLite::Statement;

constexpr const char* kFileName = "eyelid.db";
constexpr int kApplicationId = 0x45794c64;  // "EyLd"
constexpr int kFormat = 1;
constexpr int kMaxScansKept = 500;
// The limit on extra views under one guessed name, which allows for a recorder's channels by day
// and by night. The least recently used view is dropped first.
constexpr int kMaxExtraViews = 32;

constexpr const char* kTables = R"(
  CREATE TABLE gates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    camera TEXT NOT NULL, guess TEXT NOT NULL, medium INTEGER NOT NULL, size TEXT NOT NULL,
    task TEXT NOT NULL, teacher TEXT NOT NULL, looked_for TEXT NOT NULL, confidence TEXT NOT NULL,
    thumbnails BLOB, memory BLOB,
    UNIQUE (camera, medium, task));
  CREATE TABLE views (
    gate INTEGER NOT NULL REFERENCES gates ON DELETE CASCADE, key INTEGER NOT NULL,
    view BLOB NOT NULL,
    PRIMARY KEY (gate, key));
  CREATE TABLE scans (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    gate INTEGER NOT NULL REFERENCES gates ON DELETE CASCADE,
    started TEXT NOT NULL, footage TEXT NOT NULL, recall REAL NOT NULL,
    analysed INTEGER NOT NULL, taught INTEGER NOT NULL, gates_trained INTEGER NOT NULL,
    skipped INTEGER NOT NULL, checked INTEGER NOT NULL, occupied INTEGER NOT NULL,
    usual_checks REAL NOT NULL, usual_finds REAL NOT NULL);)";

constexpr Schema kSchema{
    .application_id = kApplicationId,
    .format = kFormat,
    .settings = "PRAGMA auto_vacuum = FULL",  // The file shrinks as gates are forgotten.
    .tables = kTables,
    .remedy = "move it away or delete it, and each camera's gate will be learned again"};

void BindBlob(Statement& statement, int index, const std::string& bytes) {
  statement.bind(index, bytes.data(), static_cast<int>(bytes.size()));
}

// Dark or foggy views all look alike, so they cannot identify a camera.
bool IsDistinctive(const Image& view) { return !vision::SamePlace(view, vision::BlankThumbnail()); }

bool ShowsView(const std::string& thumbnails, const Image& view) try {
  return std::ranges::any_of(DecodeThumbnails(thumbnails),
                             [&](const Image& known) { return vision::SamePlace(view, known); });
} catch (const std::invalid_argument&) {
  return false;  // One damaged camera must not cost the others their gates.
}

}  // namespace

Task TaskOf(const std::string& teacher_identity, const std::string& teacher_name,
            const vision::LabelFilter& wanted) {
  std::set<std::string> labels;
  std::set<float> confidences;
  for (int i = 0; i < std::ssize(wanted.labels()); ++i) {
    const vision::Label& label = wanted.labels()[i];
    if (!wanted.Covers(i)) continue;
    labels.insert(fmt::format("{:?} {}", label.name, label.confidence));
    confidences.insert(label.confidence);
  }
  return {.key = fmt::format("{:?} {}", teacher_identity, fmt::join(labels, " ")),
          .teacher = teacher_name,
          .looked_for = wanted.Describe(),
          .confidence = fmt::format("{}", fmt::join(confidences, ", "))};
}

GateStore::GateStore(const fs::path& folder)
    : database_(OpenDatabase(folder / kFileName, kSchema)) {}

GateStore::~GateStore() = default;

bool GateStore::Exists(const fs::path& folder) { return fs::exists(folder / kFileName); }

std::optional<int64_t> GateStore::Match(const CameraKey& camera_key, const Task& task,
                                        bool any_name) {
  const int medium = static_cast<int>(camera_key.medium);
  if (camera_key.name_source == NameSource::kByUser) {
    Statement named =
        Prepare(*database_, "SELECT id FROM gates WHERE camera = ? AND medium = ? AND task = ?",
                camera_key.name, medium, task.key);
    return named.executeStep() ? std::optional(named.getColumn(0).getInt64()) : std::nullopt;
  }
  Statement gates = Prepare(*database_,
                            "SELECT id, thumbnails FROM gates WHERE medium = ?2 AND task = ?3 AND "
                            "size = ?4 AND (guess = ?1 OR ?5) ORDER BY guess = ?1 DESC, id DESC",
                            camera_key.name, medium, task.key, camera_key.size,
                            any_name && IsDistinctive(camera_key.view) ? 1 : 0);
  while (gates.executeStep()) {
    if (ShowsView(gates.getColumn(1).getString(), camera_key.view))
      return gates.getColumn(0).getInt64();
  }
  return std::nullopt;
}

std::optional<StoredGate> GateStore::Find(const CameraKey& camera_key, const Task& task) try {
  const SQLite::Transaction reading(*database_);
  const std::optional<int64_t> gate = Match(camera_key, task, true);
  return gate ? std::optional(Describe(*gate)) : std::nullopt;
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, database_->getFilename(), kSchema);
}

pipeline::LearnerState GateStore::Load(int64_t gate) try {
  const SQLite::Transaction reading(*database_);
  Statement row = Prepare(*database_, "SELECT memory, thumbnails FROM gates WHERE id = ?", gate);
  if (!row.executeStep()) return {};  // The gate has just been forgotten.
  std::vector<int64_t> keys;
  pipeline::LearnerState state = DecodeLearnerState(row.getColumn(0).getString(), keys);
  state.views = DecodeThumbnails(row.getColumn(1).getString());
  for (size_t i = 0; i < keys.size(); ++i) {
    Statement view =
        Prepare(*database_, "SELECT view FROM views WHERE gate = ? AND key = ?", gate, keys[i]);
    state.examples[i].view = std::make_shared<const vision::View>(
        DecodeView(view.executeStep() ? view.getColumn(0).getString() : ""));
  }
  return state;
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, database_->getFilename(), kSchema);
}

int64_t GateStore::Insert(const CameraKey& camera_key, const Task& task) {
  Prepare(*database_,
          "DELETE FROM gates WHERE id IN (SELECT id FROM gates WHERE guess = ? AND medium = ? AND "
          "task = ? AND camera != guess ORDER BY (SELECT max(id) FROM scans WHERE gate = gates.id) "
          "DESC LIMIT -1 OFFSET ?)",
          camera_key.name, static_cast<int>(camera_key.medium), task.key, kMaxExtraViews - 1)
      .exec();
  for (int view = 1;; ++view) {
    const std::string camera =
        view == 1 ? camera_key.name : fmt::format("{} (view {})", camera_key.name, view);
    if (Prepare(*database_,
                "INSERT OR IGNORE INTO gates (camera, guess, medium, size, task, teacher, "
                "looked_for, confidence) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                camera, camera_key.name, static_cast<int>(camera_key.medium), camera_key.size,
                task.key, task.teacher, task.looked_for, task.confidence)
            .exec() > 0) {
      return database_->getLastInsertRowid();
    }
  }
}

void GateStore::SaveViews(int64_t gate, const pipeline::LearnerState& state,
                          const std::vector<int64_t>& keys) {
  std::set<int64_t> stored;
  for (Statement rows = Prepare(*database_, "SELECT key FROM views WHERE gate = ?", gate);
       rows.executeStep();) {
    stored.insert(rows.getColumn(0).getInt64());
  }
  for (const int64_t key : stored) {
    if (std::ranges::find(keys, key) == keys.end())
      Prepare(*database_, "DELETE FROM views WHERE gate = ? AND key = ?", gate, key).exec();
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!stored.insert(keys[i]).second) continue;
    Statement insert = Prepare(*database_, "INSERT INTO views VALUES (?, ?, ?)", gate, keys[i]);
    BindBlob(insert, 3, EncodeView(*state.examples[i].view));
    insert.exec();
  }
}

int64_t GateStore::SaveScan(int64_t gate, int64_t row, const ScanHistoryEntry& scan) {
  const pipeline::AuditCounts& audit = scan.audit;
  Prepare(*database_,
          "INSERT OR REPLACE INTO scans VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          row, gate, scan.started, scan.footage, scan.recall, scan.analysed, scan.taught,
          scan.gates_trained, audit.skipped, audit.checked, audit.occupied, audit.base_rate_checks,
          audit.base_rate_finds)
      .exec();
  const int64_t saved = database_->getLastInsertRowid();
  Prepare(*database_,
          "DELETE FROM scans WHERE gate = ?1 AND id NOT IN (SELECT id FROM scans WHERE gate = ?1 "
          "ORDER BY id DESC LIMIT ?2)",
          gate, kMaxScansKept)
      .exec();
  return saved;
}

void GateStore::Save(const CameraKey& camera_key, const Task& task,
                     const pipeline::LearnerState& state, const ScanHistoryEntry& scan,
                     Handle& handle) try {
  std::vector<int64_t> keys;
  keys.reserve(state.examples.size());
  for (const vision::Example& example : state.examples) keys.push_back(KeyOf(*example.view));

  SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::IMMEDIATE);
  std::optional<int64_t> gate;
  if (handle.gate != 0) {
    // If the user has since made Eyelid forget the gate, a running scan must not undo that.
    if (!Prepare(*database_, "SELECT 1 FROM gates WHERE id = ?", handle.gate).executeStep()) return;
    gate = handle.gate;
  }
  // A camera that is named by its folder stores a gate under its own name, even one that began as a
  // copy of another camera's.
  if (!gate) gate = Match(camera_key, task, camera_key.name_source == NameSource::kByFile);
  if (!gate) gate = Insert(camera_key, task);

  Statement update =
      Prepare(*database_, "UPDATE gates SET size = ?2, memory = ?3, thumbnails = ?4 WHERE id = ?1",
              *gate, camera_key.size);
  BindBlob(update, 3, EncodeLearnerState(state, keys));
  BindBlob(update, 4, EncodeThumbnails(state.views));
  update.exec();
  SaveViews(*gate, state, keys);
  Handle saved{
      .gate = *gate, .scan = SaveScan(*gate, handle.scan, scan), .camera = Describe(*gate).camera};
  transaction.commit();
  handle = std::move(saved);
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, database_->getFilename(), kSchema);
}

StoredGate GateStore::Describe(int64_t gate) {
  Statement row =
      Prepare(*database_,
              "SELECT camera, medium, task, teacher, looked_for, confidence, (SELECT count(*) FROM "
              "views WHERE gate = ?1), length(memory) + length(thumbnails) + (SELECT "
              "total(length(view)) FROM views WHERE gate = ?1) FROM gates WHERE id = ?1",
              gate);
  row.executeStep();
  StoredGate stored{
      .id = gate,
      .camera = row.getColumn(0).getString(),
      .medium = row.getColumn(1).getInt() == 0 ? vision::Medium::kVideo : vision::Medium::kPictures,
      .task = {.key = row.getColumn(2).getString(),
               .teacher = row.getColumn(3).getString(),
               .looked_for = row.getColumn(4).getString(),
               .confidence = row.getColumn(5).getString()},
      .examples = row.getColumn(6).getInt64(),
      .bytes = row.getColumn(7).getInt64()};
  for (Statement scans =
           Prepare(*database_, "SELECT * FROM scans WHERE gate = ? ORDER BY id", gate);
       scans.executeStep();) {
    stored.history.push_back(
        {.started = scans.getColumn("started").getString(),
         .footage = scans.getColumn("footage").getString(),
         .recall = scans.getColumn("recall").getDouble(),
         .analysed = scans.getColumn("analysed").getInt64(),
         .taught = scans.getColumn("taught").getInt64(),
         .gates_trained = scans.getColumn("gates_trained").getInt(),
         .audit = {.skipped = scans.getColumn("skipped").getInt64(),
                   .checked = scans.getColumn("checked").getInt64(),
                   .occupied = scans.getColumn("occupied").getInt64(),
                   .base_rate_checks = scans.getColumn("usual_checks").getDouble(),
                   .base_rate_finds = scans.getColumn("usual_finds").getDouble()}});
  }
  return stored;
}

std::vector<StoredGate> GateStore::List() try {
  const SQLite::Transaction reading(*database_);
  std::vector<StoredGate> gates;
  for (Statement rows(*database_, "SELECT id FROM gates ORDER BY camera, id");
       rows.executeStep();) {
    gates.push_back(Describe(rows.getColumn(0).getInt64()));
  }
  return gates;
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, database_->getFilename(), kSchema);
}

void GateStore::Clear(int64_t gate) try {
  Prepare(*database_, "DELETE FROM views WHERE gate = ?", gate).exec();
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, database_->getFilename(), kSchema);
}

void GateStore::Forget(int64_t gate) try {
  Prepare(*database_, "DELETE FROM gates WHERE id = ?", gate).exec();
} catch (const SQLite::Exception& error) {
  ThrowNamingFile(error, database_->getFilename(), kSchema);
}

}  // namespace eyelid::storage
