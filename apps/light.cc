#include "apps/light.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/demo/lamp_video.h"
#include "run/lamp_job/lamp_job.h"
#include "run/lamp_job/proposals.h"

namespace eyelid::cli {
namespace {

struct LightArguments {
  run::LampJobOptions job;
  bool json = false;
  run::LampVideoOptions lamp_video;
  std::filesystem::path video_path;
};

ExitStatus RunLight(const LightArguments& arguments, std::span<char*> words, Console& console) {
  const run::LampJobOptions& job = arguments.job;
  if (job.sources.empty())
    throw std::invalid_argument("give a picture, a video, a folder or a live source");
  if (job.IsLive()) PrepareForService(words);
  StopAtSignal();
  const Log print_line = [&](const std::string& line) { console.Print(line); };
  const run::LampResults results =
      run::ReadLamps(job, job.IsLive() ? LogLine : print_line, StopRequested);
  fmt::print("{}", arguments.json ? run::LampsJson(results) : Printable(run::LampsText(results)));
  if (results.interrupted) return kInterrupted;
  if (std::ranges::all_of(results.files,
                          [](const run::LampResults::File& file) { return file.frames == 0; }))
    return kNothingDone;
  return std::ranges::all_of(results.files, &std::string::empty, &run::LampResults::File::failure)
             ? kDone
             : kSomeFailed;
}

ExitStatus Generate(const LightArguments& arguments) {
  const run::LampVideo lamp_video(arguments.lamp_video);
  if (std::filesystem::exists(std::filesystem::symlink_status(arguments.video_path)))
    throw std::invalid_argument(arguments.video_path.string() +
                                " is there already: choose another name");
  lamp_video.WriteVideo(arguments.video_path);
  fmt::print("{}", lamp_video.TruthJson());
  return kDone;
}

CLI::App& DeclareGenerate(CLI::App& light, LightArguments& arguments) {
  run::LampVideoOptions& lamp_video = arguments.lamp_video;
  CLI::App& command =
      *light.add_subcommand("generate", "Film generated lamps, and print what each sends");
  const auto add = [&](const char* name, auto& value, const char* meaning) {
    command.add_option(name, value, fmt::format("{} [{}]", meaning, value))->type_name("N");
  };
  command.add_option("FILE", arguments.video_path, "The MP4 to write")->required()->type_name("");
  add("--lamps", lamp_video.lamps, "How many");
  command
      .add_option_function<std::string>(
          "--path", [&](const std::string& name) { lamp_video.path = run::LampPaths().at(name); },
          "How they move [each in turn]")
      ->check(CLI::IsMember(run::LampPaths()))
      ->type_name("");
  command.add_option("--message", lamp_video.messages, "What one lamp sends [pseudo-random text]")
      ->allow_extra_args(false)
      ->type_name("TEXT");
  command.add_option("--tone", lamp_video.tones_hz, "What one lamp sends in place of a message")
      ->allow_extra_args(false)
      ->type_name("HZ");
  add("--size", lamp_video.size_px, "Of each lamp, in pixels");
  add("--seconds", lamp_video.seconds, "The length");
  add("--frame-rate", lamp_video.frame_rate, "Frames a second");
  add("--row-rate", lamp_video.row_rate, "Rows a second");
  add("--exposure", lamp_video.exposure_us, "In microseconds");
  add("--noise", lamp_video.noise, "Its deviation, in levels");
  add("--seed", lamp_video.seed, "For the messages, the room and the noise");
  command.add_flag("!--no-decoys", lamp_video.decoys, "Leave out the steady lamp and the grille");
  return command;
}

}  // namespace

void DeclareLight(CLI::App& app, std::span<char*> words, Actions& actions) {
  const auto arguments = std::make_shared<LightArguments>();
  run::LampJobOptions& job = arguments->job;
  CLI::App& light = *app.add_subcommand("light", "Find, follow and decode modulated lamps");
  light.add_option("PATH", job.sources, "Pictures, videos and folders, or one URL or V4L2 device")
      ->type_name("");
  AddLightOptions(light, [&]() -> addons::LightOptions& { return job.light; });
  light.add_option("--discover", job.discover, "How lamps are sought [stripes]")
      ->check(CLI::IsMember(run::LampDetectors()))
      ->type_name("");
  light.add_flag("--json", arguments->json, "Print the results as JSON");
  light.add_flag("--profile", job.profiles, "Add each lamp's brightness, row by row, to the JSON");
  light.add_option("--out", job.out, "The folder for the results [eyelid-light]")->type_name("DIR");
  light.add_flag("!--no-annotate", job.annotate, "Write no annotated pictures or videos");
  light
      .add_option("--seconds", job.seconds, "Read no more of each video, or of a live source [all]")
      ->type_name("S");
  light.add_option("--camera", job.camera, "A live source's name [the host's or file's]")
      ->type_name("NAME");
  AddCameraPassword(light, job.camera_options);
  AddBrokerOptions(light, job.mqtt);
  AddHubName(light, job.camera_options.hub);
  light.footer(
      "Examples:\n  eyelid light ceiling.jpg --row-rate 47540\n"
      "  eyelid light generate lamps.mp4 && eyelid light lamps.mp4");
  const CLI::App& generate = DeclareGenerate(light, *arguments);
  actions[&light] = [=, &generate](Console& console) {
    return generate.parsed() ? Generate(*arguments) : RunLight(*arguments, words, console);
  };
}

}  // namespace eyelid::cli
