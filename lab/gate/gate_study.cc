#include "lab/gate/gate_study.h"

#include <fmt/format.h>

#include <ctime>
#include <map>
#include <set>

#include "lab/gate/scoring.h"
#include "lab/gate/trial.h"
#include "output/report/wording.h"
#include "video/media/jpeg.h"

namespace eyelid::lab {
namespace {

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Caches a teacher's responses, and counts the bytes that its input frames would take as JPEG.
class MeteredTeacher : public vision::Teacher {
 public:
  explicit MeteredTeacher(vision::Teacher& teacher) : teacher_(teacher) {}

  [[nodiscard]] std::string name() const override { return teacher_.name(); }
  [[nodiscard]] std::vector<vision::Label> labels() const override { return teacher_.labels(); }
  [[nodiscard]] bool uses_pixels() const override { return teacher_.uses_pixels(); }

  std::vector<vision::Detection> Detect(const vision::TeacherInput& input) override {
    const std::pair key(std::string(input.source), input.frame_number);
    auto known = responses_.find(key);
    if (known == responses_.end() || !input.whole) {
      const double start_s = CpuSeconds();
      CachedResponse response{.detections = teacher_.Detect(input)};
      detecting_cpu_s += CpuSeconds() - start_s;
      ++real_calls;
      if (input.whole) response.bytes = std::ssize(video::EncodeJpeg(*input.picture));
      own_cpu_s += CpuSeconds() - start_s;
      if (!input.whole) return response.detections;
      known = responses_.emplace(key, std::move(response)).first;
    }
    bytes += known->second.bytes;
    return known->second.detections;
  }

  int64_t bytes = 0;
  int64_t real_calls = 0;
  double detecting_cpu_s = 0;
  double own_cpu_s = 0;

 private:
  struct CachedResponse {
    std::vector<vision::Detection> detections;
    int64_t bytes = 0;
  };

  vision::Teacher& teacher_;
  std::map<std::pair<std::string, int64_t>, CachedResponse> responses_;
};

struct Entry {
  std::string policy;
  std::string setting;
  Score score;
  double megabytes = 0;
  double cpu_s = 0;  // The processor time, excluding the teacher's.
  double training_s = 0;
};

class Comparison {
 public:
  Comparison(vision::Teacher& teacher, const ProgressLog& log_progress)
      : teacher_(teacher), log_progress_(log_progress) {}

  // Runs and scores a trial. The first trial is the reference, so it must have the gate off.
  storage::FullResults AddTrial(
      const std::string& policy, const std::string& setting,
      const std::function<storage::FullResults(vision::Teacher*)>& trial) {
    log_progress_(setting.empty() ? policy : fmt::format("{}, {}", policy, setting));
    teacher_.bytes = 0;
    const double start_s = CpuSeconds() - teacher_.own_cpu_s;
    storage::FullResults results = trial(&teacher_);
    const double cpu_s = CpuSeconds() - teacher_.own_cpu_s - start_s;
    if (!reference_) reference_.emplace(results);
    entries_.push_back({policy, setting, ScoreScan(*reference_, results),
                        static_cast<double>(teacher_.bytes) / 1e6, cpu_s, results.training_s});
    return results;
  }

  [[nodiscard]] double CallCpuSeconds() const {
    return teacher_.detecting_cpu_s / static_cast<double>(teacher_.real_calls);
  }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  MeteredTeacher teacher_;
  const ProgressLog& log_progress_;
  std::optional<Reference> reference_;
  std::vector<Entry> entries_;
};

Cell Whole(int64_t count) { return {static_cast<double>(count), 0}; }

Section CallsAndCatches(const std::vector<Entry>& entries, double call_cpu_s) {
  Section section{.title = "Calls and catches",
                  .table = {.columns = {"Policy", "Setting", "Visits", "Caught", "Median delay",
                                        "Worst delay", "Calls", "Of quiet frames", "MB sent", "CPU",
                                        "Training", "CPU with teacher"}}};
  Plot plot{.name = "calls-recall",
            .x_label = "Teacher calls",
            .y_label = "Share of visits caught",
            .log_x = true};
  for (const auto& [policy, setting, score, megabytes, cpu_s, training_s] : entries) {
    const auto calls = static_cast<double>(score.calls);
    const double median_s =
        score.delays.empty() ? NAN : Seconds(score.delays[score.delays.size() / 2]);
    section.table.rows.push_back(
        {policy,
         setting,
         Whole(score.caught.whole),
         Whole(score.caught.part),
         {median_s, 1, " s"},
         {score.delays.empty() ? NAN : Seconds(score.WorstDelay()), 1, " s"},
         Whole(score.calls),
         {100 * score.quiet_calls.Share(), 1, "%"},
         {megabytes, 2},
         {cpu_s, 1, " s"},
         {training_s, 1, " s"},
         {cpu_s + calls * call_cpu_s, 1, " s"}});
    auto series = std::ranges::find(plot.series, policy, &Plot::Series::name);
    if (series == plot.series.end()) series = plot.series.insert(series, {.name = policy});
    series->points.push_back({calls, score.caught.Share()});
    std::ranges::sort(series->points, {}, &Plot::Point::x);
  }
  section.plots.push_back(std::move(plot));
  return section;
}

Section BySize(const std::vector<Entry>& entries) {
  Section section{
      .title = "Recall by subject size",
      .paragraphs = {"By the height of each visit's tallest box, as a share of the picture's."},
      .table = {.columns = {"Policy", "Setting"}}};
  for (size_t size = 0; size < kSizeLimits.size(); ++size) {
    section.table.columns.push_back(
        fmt::format("Up to {:.3g}% ({})", 100 * kSizeLimits[size],
                    output::Count(entries[0].score.caught_by_size[size].whole, "visit")));
  }
  for (const Entry& entry : entries) {
    std::vector<Cell>& row =
        section.table.rows.emplace_back(std::vector<Cell>{entry.policy, entry.setting});
    for (const Ratio& ratio : entry.score.caught_by_size) row.emplace_back(ratio.Share(), 3);
  }
  return section;
}

Section Events(const std::vector<Entry>& entries) {
  Section section{
      .title = "Events",
      .paragraphs = {"In video, against those of All. The errors are means, over events that match "
                     "one to one."},
      .table = {.columns = {"Policy", "Setting", "Splits", "Merges", "Start error", "End error"}}};
  for (const Entry& entry : entries) {
    const Score& score = entry.score;
    section.table.rows.push_back({entry.policy,
                                  entry.setting,
                                  Whole(score.splits),
                                  Whole(score.merges),
                                  {score.start_error_s, 2, " s"},
                                  {score.end_error_s, 2, " s"}});
  }
  return section;
}

}  // namespace

Study StudyGates(const GateStudyOptions& options, const run::Inputs& inputs,
                 vision::Teacher& teacher, const ProgressLog& log_progress) {
  run::ScanOptions scan = options.scan;
  scan.data_dir.clear();
  Comparison comparison(teacher, log_progress);
  const auto add_trial = [&](const std::string& policy, const std::string& setting,
                             pipeline::GateMode gate, uint64_t seed) {
    return comparison.AddTrial(policy, setting, [&](vision::Teacher* metered) {
      return RunTrial(scan, gate, seed, metered);
    });
  };
  const uint64_t first_seed = scan.camera.seed;
  const storage::FullResults all = add_trial("All", "", pipeline::GateMode::kOff, first_seed);
  for (const double recall : std::set(options.recalls.begin(), options.recalls.end())) {
    scan.recall = recall;
    for (int i = 0; i < options.seeds; ++i) {
      const std::string setting = fmt::format("recall {}, seed {}", recall, first_seed + i);
      const storage::FullResults ours =
          add_trial("Eyelid", setting, pipeline::GateMode::kLearned, first_seed + i);
      comparison.AddTrial("Periodic", "as many calls", [&](vision::Teacher* metered) {
        return RunPeriodicTrial(scan, ours, metered);
      });
    }
  }
  add_trial("Motion", "", pipeline::GateMode::kMotion, first_seed);
  comparison.AddTrial("Frigate-style", "",
                      [&](vision::Teacher* metered) { return RunFrigateTrial(scan, metered); });
  for (int i = 0; i < options.seeds; ++i) {
    comparison.AddTrial(
        "Published", fmt::format("seed {}", first_seed + i),
        [&](vision::Teacher* metered) { return RunPublishedTrial(scan, first_seed + i, metered); });
  }

  const double call_cpu_s =
      teacher.uses_pixels() ? comparison.CallCpuSeconds() : options.teacher_cpu_s;
  const std::vector<Entry>& entries = comparison.entries();
  std::vector<Section> sections = {CallsAndCatches(entries, call_cpu_s), BySize(entries)};
  if (!std::ranges::all_of(all.files, &storage::FileResult::is_picture))
    sections.push_back(Events(entries));
  return {.title = "Eyelid and its baselines",
          .method = fmt::format(
              "{} in {}; looking for {}; teacher {}. Each policy starts cold. A visit is caught if "
              "the teacher was shown one of its frames; each picture with a subject is a visit. MB "
              "sent counts those frames as JPEG. CPU includes decoding and training; a teacher "
              "call adds {:.3g} s ({}).",
              output::Count(all.frames_analysed, "analysed frame"),
              (inputs.files.size() == 1 ? inputs.PathOf(inputs.files[0]) : inputs.root)
                  .filename()
                  .string(),
              all.looked_for, all.teacher, call_cpu_s,
              teacher.uses_pixels() ? "measured" : "assumed, since it is a recording"),
          .sections = sections};
}

}  // namespace eyelid::lab
