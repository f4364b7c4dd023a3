#include "transport/mqtt.h"

#include <fmt/format.h>
#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <pthread.h>

#include <atomic>
#include <csignal>
#include <map>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

#include "base/clock.h"
#include "base/environment.h"
#include "base/files.h"
#include "base/url.h"

namespace eyelid::transport {
namespace {

constexpr int kPlainPort = 1883;
constexpr int kTlsPort = 8883;
// A ping waits behind whatever is being sent, which on a narrow link takes a while.
constexpr int kKeepAliveS = 60;
constexpr int kPollMs = 25;
constexpr Time kConnectTimeout = 10s;
// Long enough for the first packet to be lost twice.
constexpr Time kTimeForEachAddress = 5s;
// Nothing else here uses it, and by default it is ignored.
constexpr int kInterruptSignal = SIGURG;
constexpr Time kShortestPause = 500ms;
constexpr Time kLongestPause = 5s;
constexpr Time kLongestGoodbye = 1s;
constexpr size_t kMaxAssured = 1000;

using Steady = std::chrono::steady_clock;

// The library tries all of a host's addresses only in its blocking call. That would wait minutes
// for one that is silent, but a signal makes it go on to the next. Returns its status and errno.
std::pair<int, int> ConnectToAnyAddress(mosquitto* client, const Url& url,
                                        const std::stop_token& stop) {
  const std::jthread timer([&stop, connecting = pthread_self()](const std::stop_token& connected) {
    for (auto due = Steady::now() + kTimeForEachAddress; Clock().Sleep(1ms * kPollMs, connected);) {
      if (Steady::now() < due && !stop.stop_requested()) continue;
      pthread_kill(connecting, kInterruptSignal);
      due = Steady::now() + kTimeForEachAddress;
    }
  });
  const int status = mosquitto_connect(client, url.host.c_str(), url.port, kKeepAliveS);
  return {status, errno};
}

void InitialiseMqtt() {
  mosquitto_lib_init();
  struct sigaction interrupt{};  // Without SA_RESTART.
  interrupt.sa_handler = [](int /*signal*/) {};
  sigaction(kInterruptSignal, &interrupt, nullptr);
}

// Only its own thread touches the library, and each connection gets a new client, so that nothing
// from an old one is sent out of turn.
class MqttBus : public Bus {
 public:
  MqttBus(Url url, MqttOptions options, ClientOptions client_options, Log log)
      : url_(std::move(url)),
        options_(std::move(options)),
        membership_(std::move(client_options)),
        log_(std::move(log)) {}

  void Publish(Message post) override {
    const std::scoped_lock lock(mutex_);
    if (post.delivery == Message::Delivery::kAtLeastOnce) {
      assured_.push_back(std::move(post));
      if (assured_.size() > kMaxAssured) assured_.pop_front();
    } else if (session_ != 0) {
      outbox_.push_back(std::move(post));
    }
  }
  [[nodiscard]] int64_t session() const override { return session_; }
  [[nodiscard]] std::string error() const override {
    const std::scoped_lock lock(mutex_);
    return trouble_;
  }

 private:
  static MqttBus& Self(void* self) { return *static_cast<MqttBus*>(self); }

  void Run(const std::stop_token& stop) {
    for (Time pause = kShortestPause; !stop.stop_requested();
         pause = std::min(2 * pause, kLongestPause)) {
      const std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> client(
          mosquitto_new(membership_.client.c_str(), true, this), mosquitto_destroy);
      const Steady::time_point start = Steady::now();
      const std::string cause = Converse(client.get(), stop);
      if (stop.stop_requested()) return;
      // Two programs with one name put each other off the broker, and must not do so at full speed.
      if (session_ != 0 && Steady::now() - start > kConnectTimeout) pause = kShortestPause;
      Leave(cause);
      Clock().Sleep(pause, stop);
    }
  }

  int Configure(mosquitto* client) const {
    mosquitto_connect_callback_set(
        client, [](mosquitto* own, void* self, int code) { Self(self).OnConnect(own, code); });
    mosquitto_message_callback_set(
        client, [](mosquitto*, void* self, const mosquitto_message* message) {
          // Enough of an oversized one for its reader to refuse it.
          const size_t size = std::min<size_t>(message->payloadlen, kMaxMessageBytes + 1);
          Self(self).Enqueue(
              {.topic = message->topic,
               .payload = std::string(std::string_view(static_cast<char*>(message->payload), size)),
               .delivery = message->retain ? Message::Delivery::kRetained
                                           : Message::Delivery::kAtMostOnce});
        });
    mosquitto_publish_callback_set(client, [](mosquitto*, void* self, int id) {
      if (Self(self).unconfirmed_ && Self(self).unconfirmed_id_ == id)
        Self(self).unconfirmed_.reset();
    });
    // A failed handshake is explained only here.
    mosquitto_log_callback_set(client, [](mosquitto*, void* self, int level, const char* line) {
      if (level == MOSQ_LOG_ERR && Self(self).refusal_.empty()) Self(self).refusal_ = line;
    });
    mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
    if (const Message& will = membership_.will; !will.topic.empty()) {
      mosquitto_will_set(client, will.topic.c_str(), static_cast<int>(will.payload.size()),
                         will.payload.data(), 1, will.delivery == Message::Delivery::kRetained);
    }
    if (!url_.user.empty()) {
      const int status = mosquitto_username_pw_set(
          client, url_.user.c_str(), url_.password.empty() ? nullptr : url_.password.c_str());
      if (status != MOSQ_ERR_SUCCESS) return status;
    }
    if (url_.scheme == "mqtt") return MOSQ_ERR_SUCCESS;
    const auto given = [](const std::filesystem::path& path) {
      return path.empty() ? nullptr : path.c_str();
    };
    if (options_.ca.empty()) mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1);
    const std::string system_folder = Environment("SSL_CERT_DIR", "/etc/ssl/certs");
    return mosquitto_tls_set(client, given(options_.ca),
                             options_.ca.empty() ? system_folder.c_str() : nullptr,
                             given(options_.certificate), given(options_.key), nullptr);
  }

  // Returns why the connection failed or ended.
  std::string Converse(mosquitto* client, const std::stop_token& stop) {
    refusal_.clear();
    int status = Configure(client);
    int error = 0;
    if (status == MOSQ_ERR_SUCCESS)
      std::tie(status, error) = ConnectToAnyAddress(client, url_, stop);
    if (status == MOSQ_ERR_ERRNO && refusal_.empty())
      return error == EINTR ? "it does not answer" : std::generic_category().message(error);
    const Steady::time_point deadline = Steady::now() + kConnectTimeout;
    while (status == MOSQ_ERR_SUCCESS && !stop.stop_requested()) {
      if (session_ == 0) {
        if (Steady::now() > deadline) return refusal_.empty() ? "it does not answer" : refusal_;
        std::this_thread::sleep_for(Time(1ms) * kPollMs);  // A handshake does not wait in the loop.
      }
      Flush(client);
      status = mosquitto_loop(client, kPollMs, 1);
    }
    // Leaving without a word has the broker publish the will.
    for (const auto end = Steady::now() + kLongestGoodbye;
         status == MOSQ_ERR_SUCCESS && session_ != 0 && Steady::now() < end &&
         (Flush(client) || mosquitto_want_write(client));) {
      status = mosquitto_loop(client, kPollMs, 1);
    }
    return refusal_.empty() ? mosquitto_strerror(status) : refusal_;
  }

  void OnConnect(mosquitto* client, int code) {
    if (code != 0) {
      const bool login =
          code == CONNACK_REFUSED_BAD_USERNAME_PASSWORD || code == CONNACK_REFUSED_NOT_AUTHORIZED;
      refusal_ = login ? "it refuses the user or the password" : mosquitto_connack_string(code);
      return;
    }
    for (const std::string& filter : membership_.subscriptions)
      mosquitto_subscribe(client, nullptr, filter.c_str(), 0);
    log_(fmt::format("Connected to the broker at {}.", url_.Redacted()));
    const std::scoped_lock lock(mutex_);
    trouble_.clear();
    session_ = ++sessions_;
  }

  // Returns whether the broker has yet to confirm something.
  bool Flush(mosquitto* client) {
    if (session_ == 0) return false;
    const auto send = [&](const Message& post, int* id) {
      mosquitto_publish(client, id, post.topic.c_str(), static_cast<int>(post.payload.size()),
                        post.payload.data(), id != nullptr ? 1 : 0,
                        post.delivery == Message::Delivery::kRetained);
    };
    std::unique_lock lock(mutex_);
    const std::deque<Message> posts = std::exchange(outbox_, {});
    const bool next_assured = !unconfirmed_ && !assured_.empty();
    if (next_assured) {
      unconfirmed_ = std::move(assured_.front());
      assured_.pop_front();
    }
    lock.unlock();
    for (const Message& post : posts) send(post, nullptr);
    if (next_assured) send(unconfirmed_.value(), &unconfirmed_id_);
    return unconfirmed_.has_value();
  }

  void Leave(std::string cause) {
    if (cause.ends_with('.')) cause.pop_back();
    if (cause.ends_with("host name verification failed"))
      cause = "its certificate is another host's";
    if (cause.ends_with("certificate verify failed"))
      cause =
          "its certificate has expired, or --mqtt-ca does not name the authority that signed it";
    const std::string trouble =
        fmt::format("The broker at {} is away: {}.", url_.Redacted(), cause);
    std::unique_lock lock(mutex_);
    session_ = 0;
    outbox_.clear();
    if (unconfirmed_) assured_.push_front(std::exchange(unconfirmed_, std::nullopt).value());
    const bool news = std::exchange(trouble_, trouble) != trouble;
    lock.unlock();
    if (news) log_(trouble);
  }

  Url url_;
  MqttOptions options_;
  ClientOptions membership_;
  Log log_;

  mutable std::mutex mutex_;
  std::deque<Message> outbox_;
  std::deque<Message> assured_;
  std::string trouble_;
  std::atomic<int64_t> session_ = 0;

  int64_t sessions_ = 0;
  std::string refusal_;
  std::optional<Message> unconfirmed_;
  int unconfirmed_id_ = 0;
  std::jthread thread_{[this](const std::stop_token& stop) { Run(stop); }};
};

}  // namespace

std::unique_ptr<Bus> ConnectMqtt(const MqttOptions& options, ClientOptions client_options,
                                 Log log) {
  Url url = ParseUrl(options.url, "--mqtt");
  const bool tls = url.scheme == "mqtts";
  if (!tls && url.scheme != "mqtt")
    throw std::invalid_argument("--mqtt must begin with mqtt:// or mqtts://");
  if (url.port == 0) url.port = tls ? kTlsPort : kPlainPort;
  if (url.password.empty())
    url.password = ReadSecret(options.password_file, "EYELID_MQTT_PASSWORD");
  if (url.user.empty() && !options.password_file.empty()) {
    throw std::invalid_argument("a broker's password needs a user, as in mqtt://user@host");
  }
  for (const std::filesystem::path& file : {options.ca, options.certificate, options.key}) {
    if (file.empty()) continue;
    if (!tls) throw std::invalid_argument("certificates are for TLS: begin --mqtt with mqtts://");
    ReadFile(file);  // Says why it cannot be read, as the library would not.
  }
  if (options.certificate.empty() != options.key.empty())
    throw std::invalid_argument("--mqtt-cert and --mqtt-key go together");
  static std::once_flag once;
  std::call_once(once, InitialiseMqtt);
  return std::make_unique<MqttBus>(std::move(url), options, std::move(client_options),
                                   std::move(log));
}

}  // namespace eyelid::transport
