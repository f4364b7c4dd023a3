// The program `eyelid-lab`, to which `eyelid` hands the commands that run experiments.

#include <fmt/ranges.h>

#include <mutex>

#include "apps/command_line.h"
#include "lab/gate/paper_study.h"
#include "lab/tracking/track_study.h"
#include "lab/wake/wake_study.h"

namespace eyelid::lab {
namespace {

struct StudyArguments {
  GateStudyOptions gate_study;
  PaperStudyOptions paper_study;
  TrackStudyOptions track_study;
  WakeStudyOptions wake_study;
  std::filesystem::path out;
  bool json = false;
  std::string identity;  // Lets a repeat of the same command replace its own results.
};

CLI::App& AddOutputOptions(CLI::App& command, StudyArguments& arguments) {
  command.add_option("--out", arguments.out, "The folder for the report and plots [eyelid-eval]")
      ->type_name("DIR");
  command.add_flag("--json", arguments.json, "Print the results as JSON");
  return command;
}

void AddScope(CLI::App& command, std::vector<std::string>& only,
              const std::vector<std::string>& experiments, double& effort, const char* scaled) {
  command.add_option("--only", only, "The experiments to run [all]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(experiments))
      ->type_name("");
  command.add_option("--effort", effort, fmt::format("Multiplies {} [1]", scaled))
      ->check(CLI::Range(0.001, 1000.0).description(""))
      ->type_name("X");
}

// A study is cheap to lose and has no partial result, so Ctrl-C simply ends it.
cli::ExitStatus RunStudy(const StudyArguments& arguments, cli::Console& console,
                         const std::function<Study(const ProgressLog&)>& run) {
  const bool chosen = !arguments.out.empty();
  output::OutputFolder folder(chosen ? arguments.out : "eyelid-eval", !chosen, arguments.identity);
  std::mutex print_mutex;
  const Study study = run([&](const std::string& step) {
    const std::scoped_lock lock(print_mutex);
    console.Print("Running: " + step);
  });
  WriteStudy(study, folder);
  fmt::print("{}", arguments.json ? ToJson(study) : cli::Printable(ToMarkdown(study)));
  console.Print("Report, with plots: " + (folder.path() / "report.html").string());
  return cli::kDone;
}

void DeclareTrackStudy(CLI::App& eval, StudyArguments& arguments, cli::Actions& actions) {
  CLI::App& track = AddOutputOptions(
      *eval.add_subcommand("track", "The published evaluation of discovery and tracking"),
      arguments);
  TrackStudyOptions& study = arguments.track_study;
  const CLI::Validator is_folder = CLI::Validator(CLI::ExistingDirectory).description("");
  track.add_option("--lamps", study.lamps, "Real pictures of lamps, with a truth.csv [none]")
      ->check(is_folder)
      ->type_name("DIR");
  track.add_option("--row-rate", study.row_rate, "Of those pictures [47540]")
      ->type_name("ROWS_PER_S");
  track
      .add_option("--objects", study.objects,
                  "Real clips of one object each, with their boxes [none]")
      ->check(is_folder)
      ->type_name("DIR");
  AddScope(track, study.only, TrackExperiments(), study.effort,
           "the number of pictures, frames and runs");
  actions[&track] = [&](cli::Console& console) {
    return RunStudy(arguments, console, [&](const ProgressLog& log_progress) {
      return StudyTracking(study, log_progress);
    });
  };
}

void DeclareEval(CLI::App& eval, StudyArguments& arguments, cli::Arguments& shared,
                 cli::Actions& actions) {
  eval.require_subcommand(1);
  eval.footer(
      "Examples:\n  eyelid eval gate porch.mp4 --find person\n  eyelid eval track --only alarm");
  const auto add_rate = [](CLI::App& command, const char* name, double& rate, const char* meaning) {
    command.add_option(name, rate, fmt::format("{} [{}]", meaning, rate))
        ->check(CLI::Range(0.0, 1e6).description(""))
        ->type_name("X");
  };

  CLI::App& gate = AddOutputOptions(
      *eval.add_subcommand("gate", "Eyelid and every baseline, on the same footage"), arguments);
  GateStudyOptions& gates = arguments.gate_study;
  cli::AddFootageOptions(gate, shared.scan);
  cli::AddAnalysisOptions(gate, shared);
  cli::AddRateOptions(gate, shared.scan.camera);
  cli::AddTimeWindowOptions(gate, shared.scan);
  gate.add_option("--recall", gates.recalls, "The settings to try [0.9,0.95,0.98]")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(0.01, 1.0).description(""))
      ->type_name("R,S");
  gate.add_option("--seeds", gates.seeds, "How many seeds to try [1]")
      ->check(CLI::Range(1, 100).description(""))
      ->type_name("N");
  add_rate(gate, "--teacher-seconds", gates.teacher_cpu_s,
           "The CPU time of a call, if the teacher is recorded");
  gate.footer("Example:\n  eyelid eval gate porch.mp4 --find person");
  actions[&gate] = [&](cli::Console& console) {
    gates.scan = shared.scan;
    const run::Inputs inputs = run::InputsFor(gates.scan);
    const std::unique_ptr<vision::Teacher> teacher = run::TeacherFor(gates.scan, inputs, console);
    const vision::LabelFilter checked_early(teacher->labels(), gates.scan.find,
                                            gates.scan.confidence);
    return RunStudy(arguments, console, [&](const ProgressLog& log_progress) {
      return StudyGates(gates, inputs, *teacher, log_progress);
    });
  };

  CLI::App& paper = AddOutputOptions(
      *eval.add_subcommand("paper", "The experiments of the published method"), arguments);
  PaperStudyOptions& study = arguments.paper_study;
  paper.add_option("FOLDER", study.folder, "With images/ and instances.json, as in COCO")
      ->required()
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
      ->type_name("");
  AddScope(paper, study.only, PaperExperiments(), study.effort, "the length of all training");
  paper.add_option("--draws", study.draws, "Random divisions of the pictures [3]")
      ->check(CLI::Range(1, 100).description(""))
      ->type_name("N");
  paper.add_option("--seed", study.seed, "Of the first draw [0]")->type_name("N");
  add_rate(paper, "--capture-joules", study.rates.capture_j, "The energy to capture a frame");
  add_rate(paper, "--core-watts", study.rates.core_w, "The power of one busy core");
  add_rate(paper, "--link-joules", study.rates.link_j_per_mb, "The energy to send a megabyte");
  add_rate(paper, "--teacher-seconds", study.rates.teacher_cpu_s, "The CPU time of a teacher call");
  actions[&paper] = [&](cli::Console& console) {
    return RunStudy(arguments, console, [&](const ProgressLog& log_progress) {
      return StudyPaper(study, log_progress);
    });
  };
  DeclareTrackStudy(eval, arguments, actions);
}

void DeclareWakeStudies(const cli::LabCommands& commands, StudyArguments& arguments,
                        cli::Actions& actions) {
  WakeStudyOptions& options = arguments.wake_study;
  CLI::App& simulate = AddOutputOptions(commands.wake_simulate, arguments);
  simulate.add_option("--runs", options.runs, "Of each case [250]")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  simulate.add_option("--seed", options.seed, "Each gives other runs [0]")->type_name("N");
  actions[&simulate] = [&](cli::Console& console) {
    return RunStudy(arguments, console, [&](const ProgressLog& log_progress) {
      return StudySimulation(options, log_progress);
    });
  };

  CLI::App& replay = AddOutputOptions(commands.wake_replay, arguments);
  replay
      .add_option("SITE", options.site,
                  "A folder of tracks, or one CSV file with an in_view column")
      ->required()
      ->type_name("");
  replay
      .add_option("--latency", options.latency_s, "Seconds for which a woken camera is blind [0]")
      ->check(CLI::Range(0.0, 600.0).description(""))
      ->type_name("S");
  actions[&replay] = [&](cli::Console& console) {
    const RadioSite site(options.site);
    for (const std::string& failure : site.failures()) console.Print("Left out: " + failure);
    if (const RadioLogReader& log = site.log(); log.counts.malformed > 0)
      console.Print(fmt::format("Malformed rows, left out: {}. The first: {}", log.counts.malformed,
                                log.first_malformed));
    RunStudy(arguments, console,
             [&](const ProgressLog& /*log_progress*/) { return StudyReplay(site, options); });
    return site.failures().empty() ? cli::kDone : cli::kSomeFailed;
  };
}

cli::ExitStatus Run(std::span<char*> words) {
  StudyArguments arguments{
      .identity = fmt::format("{} {}", std::filesystem::current_path().string(), words.subspan(1))};
  return cli::RunCommandLine(
      words, [&](const cli::LabCommands& commands, cli::Arguments& shared, cli::Actions& actions) {
        DeclareEval(commands.eval, arguments, shared, actions);
        DeclareWakeStudies(commands, arguments, actions);
      });
}

}  // namespace
}  // namespace eyelid::lab

// NOLINTNEXTLINE(bugprone-exception-escape): only a mistake in declaring the options could throw.
int main(int argc, char** argv) { return eyelid::lab::Run({argv, static_cast<size_t>(argc)}); }
