#include "lab/wake/wake_study.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "output/report/results_json.h"

namespace eyelid::lab {
namespace {

using Results = std::map<std::string, WakeScores>;

constexpr int kFormatVersion = 1;
constexpr int kDecimals = 3;
// Only some policies are shown, since plots have few colours and the table of hard cases has few
// columns.
constexpr std::array<std::string_view, 7> kPlotted = {"eyelid", "s2gpr",  "periodic", "smoothed",
                                                      "gt",     "always", "rnd"};
constexpr std::array<std::string_view, 4> kRivals = {"periodic", "smoothed", "s2gpr", "eyelid"};
constexpr std::array<Time, 8> kSleepPeriods = {1s, 2s, 3s, 4s, 6s, 8s, 12s, 16s};

// Simulations average each run's confusion energy, as the paper does. Recordings pool their runs.
double Confusion(const WakeScores& scores, bool pooled) {
  return pooled ? scores.Pooled().ConfusionEnergy() : scores.Mean(&WakeScore::ConfusionEnergy);
}

double Worst(const WakeScores& scores) { return scores.Each(&WakeScore::Accuracy).at(0); }

Table TableOf(std::span<const NamedPolicy> policies, const Results& results, bool recorded) {
  Table table{.columns = {"Policy", "Accuracy", recorded ? "Worst camera" : "Worst run", "Recall",
                          "Energy", "Confusion energy", "Visits seen", "Wakes a minute",
                          "Meaning"}};
  for (const NamedPolicy& policy : policies) {
    const WakeScores& scores = results.at(policy.name);
    const WakeScore all = scores.Pooled();
    table.rows.push_back({policy.name,
                          {all.Accuracy(), kDecimals},
                          {Worst(scores), 2},
                          {all.Recall(), kDecimals},
                          {all.RelativeEnergy(), kDecimals},
                          {Confusion(scores, recorded), kDecimals},
                          fmt::format("{} of {}", all.visits_caught, all.visits),
                          {all.WakesPerMinute(), 1},
                          policy.meaning});
  }
  return table;
}

Json PoliciesJson(const Results& results, bool recorded) {
  constexpr int kPlaces = 4;
  Json json = Json::object();
  for (const auto& [name, scores] : results) {
    const WakeScore all = scores.Pooled();
    json[name] = {
        {"accuracy", Rounded(all.Accuracy(), kPlaces)},
        {"recall", Rounded(all.Recall(), kPlaces)},
        {"energy", Rounded(all.RelativeEnergy(), kPlaces)},
        {"confusion_energy", Rounded(Confusion(scores, recorded), kPlaces)},
        {"energy_j", Rounded(all.energy_j / static_cast<double>(scores.runs.size()), kPlaces)},
        {"worst_accuracy", Rounded(Worst(scores), kPlaces)},
        {"visits", all.visits},
        {"visits_seen", all.visits_caught},
        {"wakes_per_minute", Rounded(all.WakesPerMinute(), 1)}};
  }
  return json;
}

std::vector<Plot> Distributions(const Results& results, const char* runs) {
  std::vector<Plot> plots;
  for (const auto& [name, label, measure] :
       {std::tuple("accuracy", "Accuracy", &WakeScore::Accuracy),
        {"recall", "Recall", &WakeScore::Recall},
        {"energy", "Energy, where always is 1", &WakeScore::RelativeEnergy},
        {"confusion-energy", "Confusion energy", &WakeScore::ConfusionEnergy}}) {
    Plot& plot = plots.emplace_back(Plot{
        .name = name, .x_label = label, .y_label = fmt::format("Share of {} at or below", runs)});
    for (const std::string_view policy : kPlotted) {
      const auto scores = results.find(std::string(policy));
      if (scores == results.end()) continue;
      Plot::Series& series = plot.series.emplace_back(Plot::Series{.name = scores->first});
      const std::vector<double> values = scores->second.Each(measure);
      for (double rank = 0; const double value : values)
        series.points.push_back({.x = value, .y = ++rank / static_cast<double>(values.size())});
    }
  }
  return plots;
}

// Plots each policy's presence model over the levels that the camera's own receiver got in
// training.
Plot PlotPresenceModels(std::span<const NamedPolicy> policies, const WakeTrial& trial,
                        const std::string& name) {
  std::map<int64_t, std::pair<double, int>> seen_by_level;
  for (const Walk& walk : trial.training) {
    for (const Walk::Slot& slot : walk.slots) {
      const std::optional<double> rssi_dbm = OwnRssi(slot, trial.own_receiver);
      if (!rssi_dbm) continue;
      auto& [seen, count] = seen_by_level[std::lround(*rssi_dbm)];
      seen += ShareSeen(slot);
      ++count;
    }
  }
  Plot plot{.name = name,
            .x_label = "Signal at the camera's own receiver, dBm",
            .y_label = "Chance of a detection"};
  for (const NamedPolicy& named : policies) {
    const std::unique_ptr<WakePolicy> policy = named.make(trial);
    Plot::Series series{.name = named.name};
    for (const auto& [level, totals] : seen_by_level) {
      const auto rssi_dbm = static_cast<double>(level);
      if (const std::optional<double> chance = policy->Chance(rssi_dbm))
        series.points.push_back({.x = rssi_dbm, .y = *chance});
    }
    if (!series.points.empty()) plot.series.push_back(std::move(series));
  }
  Plot::Series& observed = plot.series.emplace_back(Plot::Series{.name = "as seen in training"});
  for (const auto& [level, totals] : seen_by_level)
    observed.points.push_back({.x = static_cast<double>(level), .y = totals.first / totals.second});
  return plot;
}

// The periodic policy has one parameter, so it is shown at every setting.
Section Periods(const RadioSite& site, const WakeStudyOptions& options, const WakeScore& ours) {
  Section section{.title = "The periodic look",
                  .table = {.columns = {"Rest", "Accuracy", "Recall", "Energy", "Visits seen"}}};
  Plot::Series periodic{.name = "periodic"};
  std::optional<double> rival_energy;
  for (const Time sleep_period : kSleepPeriods) {
    const std::array policy = {PeriodicWakePolicy(sleep_period)};
    const WakeScore score = Replay(site, policy, options).at(policy[0].name).Pooled();
    section.table.rows.push_back({{Seconds(sleep_period), 0, " s"},
                                  {score.Accuracy(), kDecimals},
                                  {score.Recall(), kDecimals},
                                  {score.RelativeEnergy(), kDecimals},
                                  fmt::format("{} of {}", score.visits_caught, score.visits)});
    periodic.points.push_back({.x = score.RelativeEnergy(), .y = score.Recall()});
    if (score.Recall() >= ours.Recall())
      rival_energy = std::min(score.RelativeEnergy(), rival_energy.value_or(INFINITY));
  }
  section.paragraphs = {fmt::format(
      "It needs no tag and no receiver, and sees subjects that wear none. {}",
      rival_energy
          ? fmt::format("To match eyelid's recall it takes an energy of {:.3f}, against {:.3f}.",
                        *rival_energy, ours.RelativeEnergy())
          : "None of these settings reaches eyelid's recall.")};
  section.plots = {
      {.name = "periods",
       .x_label = "Energy, where always is 1",
       .y_label = "Recall",
       .series = {{"eyelid", {{.x = ours.RelativeEnergy(), .y = ours.Recall()}}}, periodic}}};
  return section;
}

constexpr const char* kTerms =
    "Accuracy is the share of frames in which the camera was on if and only if it had a subject to "
    "detect. Recall is the share of those subjects' frames that it saw. Energy is by the published "
    "model, with one receiver, where always being on is 1. Confusion energy is the share spent in "
    "the "
    "wrong state.";

}  // namespace

std::vector<std::pair<std::string, World>> SimulatedCases() {
  const auto shifted = [](double shift_db) {
    return World{.shift_db = shift_db,
                 .test_length = std::chrono::minutes(20),
                 .unscored = std::chrono::minutes(15)};
  };
  return {{"published", {}},
          {"trained by a sweep", {.sweep = true}},
          {"latency 1 s", {.latency = 1s}},
          {"latency 2 s", {.latency = 2s}},
          {"30% lost", {.loss = 0.3}},
          {"70% lost", {.loss = 0.7}},
          {"a report every 5 s", {.report_interval = 5s}},
          {"three receivers", {.receivers = 3}},
          {"blind within 1.5 m", {.blind_zone_m = 1.5}},
          {"shift of -6 dB", shifted(-6)},
          {"shift of +6 dB", shifted(6)}};
}

Results Simulate(const World& world, std::span<const NamedPolicy> policies,
                 const WakeStudyOptions& options) {
  return ComparePolicies(policies, options.runs,
                         [&](size_t run) { return world.Draw(options.seed * options.runs + run); });
}

Results Replay(const RadioSite& site, std::span<const NamedPolicy> policies,
               const WakeStudyOptions& options) {
  return ComparePolicies(policies, site.cameras(), [&](size_t camera) {
    return site.TrialOf(camera, FromSeconds(options.latency_s));
  });
}

Study StudySimulation(const WakeStudyOptions& options,
                      const std::function<void(const std::string&)>& log_progress) {
  Study study{
      .title = "Radio wake-up, simulated",
      .method = fmt::format("{} runs, each of 90 s of training and 50 s of test, in which always "
                            "being on takes 10 J. {}",
                            options.runs, kTerms)};
  Json json = {{"format", kFormatVersion}, {"runs", options.runs}};
  Section harder{.title = "Other cases",
                 .paragraphs = {"Each cell is accuracy / recall / energy. A shift comes after "
                                "training, and is scored from 15 to 20 minutes later."},
                 .table = {.columns = {"Case"}}};
  harder.table.columns.insert(harder.table.columns.end(), kRivals.begin(), kRivals.end());
  for (const auto& [name, world] : SimulatedCases()) {
    log_progress(name);
    std::vector<NamedPolicy> policies = WakePolicies(world);
    if (study.sections.empty()) {
      const Results results = Simulate(world, policies, options);
      json["policies"] = PoliciesJson(results, false);
      study.sections.push_back({.title = "The published world",
                                .table = TableOf(policies, results, false),
                                .plots = Distributions(results, "runs")});
      continue;
    }
    if (world.sweep || world.blind_zone_m > 0) {
      World swept = world;
      swept.sweep = true;
      study.sections.push_back(
          {.title = world.sweep ? "The learned curve" : "The learned curve, with a blind zone",
           .paragraphs = {"From one run, trained by a sweep."},
           .plots = {PlotPresenceModels(policies, swept.Draw(options.seed),
                                        world.sweep ? "curve" : "curve-blind-zone")}});
    }
    std::erase_if(policies, [](const NamedPolicy& policy) {
      return std::ranges::find(kRivals, policy.name) == kRivals.end();
    });
    const Results results = Simulate(world, policies, options);
    json["cases"][name] = PoliciesJson(results, false);
    std::vector<Cell>& row = harder.table.rows.emplace_back(std::vector<Cell>{name});
    for (const std::string_view rival : kRivals) {
      const WakeScore all = results.at(std::string(rival)).Pooled();
      row.emplace_back(fmt::format("{:.3f} / {:.3f} / {:.3f}", all.Accuracy(), all.Recall(),
                                   all.RelativeEnergy()));
    }
  }
  study.sections.insert(study.sections.begin() + 1, harder);
  study.json = DumpJson(json, 2) + '\n';
  return study;
}

Study StudyReplay(const RadioSite& site, const WakeStudyOptions& options) {
  const std::vector<NamedPolicy> policies = WakePolicies({});
  const Results results = Replay(site, policies, options);
  const addons::ReadingCounts& counts = site.log().counts;
  const WakeTrial first = site.TrialOf(0, FromSeconds(options.latency_s));
  Study study{
      .title = "Radio wake-up, replayed",
      .method = fmt::format("The radio is as recorded. {} A wake takes {} s. {}",
                            site.geometric() ? "Being in view is geometric: it is worked out from "
                                               "the tag's position, and no camera saw it."
                                             : "Being in view is from the file's in_view column.",
                            Seconds(first.latency), kTerms),
      .sections = {
          {.title = "Policies",
           .paragraphs = {fmt::format("Cameras: {}. Receivers: {}. Readings: {} taken; {} ignored.",
                                      site.cameras(), site.log().receivers.names().size(),
                                      counts.taken, counts.DescribeIgnored())},
           .table = TableOf(policies, results, true),
           .plots = Distributions(results, "cameras")},
          Periods(site, options, results.at("eyelid").Pooled()),
          {.title = "The learned curve",
           .paragraphs = {fmt::format("Of the camera at {}, and the first tag.",
                                      site.log().receivers.names().at(first.own_receiver))},
           .plots = {PlotPresenceModels(policies, first, "curve")}}}};
  const Json json = {{"format", kFormatVersion},
                     {"policies", PoliciesJson(results, true)},
                     {"readings", counts.ByName()}};
  study.json = DumpJson(json, 2) + '\n';
  return study;
}

}  // namespace eyelid::lab
