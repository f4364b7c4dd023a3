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
// The keep-alive is long because a ping waits behind whatever is being sent, which takes a while on
// a slow link.
constexpr int kKeepAliveS = 60;
constexpr int kPollMs = 25;
constexpr Time kConnectTimeout = 10s;
// This is long enough for the first packet to be lost twice.
constexpr Time kAddressTimeout = 5s;
// Nothing else in Eyelid uses this signal, and it is ignored by default.
constexpr int kInterruptSignal = SIGURG;
constexpr Time kMinRetryDelay = 500ms;
constexpr Time kMaxRetryDelay = 5s;
constexpr Time kMaxFinalFlushTime = 1s;
constexpr size_t kMaxAtLeastOnceQueued = 1000;

using Steady = std::chrono::steady_clock;

// The library tries all of a host's addresses only in its blocking call. That call would wait
// minutes for a silent address, but a signal makes it go on to the next. Returns the library's
// status and errno.
std::pair<int, int> ConnectToAnyAddress(mosquitto* client, const Url& url,
                                        const std::stop_token& stop) {
  const std::jthread timer([&stop, connecting = pthread_self()](const std::stop_token& connected) {
    for (auto due = Steady::now() + kAddressTimeout; Clock().Sleep(1ms * kPollMs, connected);) {
      if (Steady::now() < due && !stop.stop_requested()) continue;
      pthread_kill(connecting, kInterruptSignal);
      due = Steady::now() + kAddressTimeout;
    }
  });
  const int status = mosquitto_connect(client, url.host.c_str(), url.port, kKeepAliveS);
  return {status, errno};
}

void InitialiseMqtt() {
  mosquitto_lib_init();
  struct sigaction interrupt{};  // SA_RESTART is left out so that the signal interrupts connect().
  interrupt.sa_handler = [](int /*signal*/) {};
  sigaction(kInterruptSignal, &interrupt, nullptr);
}

// Only the bus's own thread calls the library. Each connection gets a new client, so that no
// message left from an old connection is sent out of order.
class MqttBus : public Bus {
 public:
  MqttBus(Url url, MqttOptions options, ClientOptions client_options, Log log)
      : url_(std::move(url)),
        options_(std::move(options)),
        client_options_(std::move(client_options)),
        log_(std::move(log)) {}

  void Publish(Message message) override {
    const std::scoped_lock lock(mutex_);
    if (message.delivery == Message::Delivery::kAtLeastOnce) {
      at_least_once_queue_.push_back(std::move(message));
      if (at_least_once_queue_.size() > kMaxAtLeastOnceQueued) at_least_once_queue_.pop_front();
    } else if (session_ != 0) {
      outbox_.push_back(std::move(message));
    }
  }
  [[nodiscard]] int64_t session() const override { return session_; }
  [[nodiscard]] std::string error() const override {
    const std::scoped_lock lock(mutex_);
    return error_;
  }

 private:
  static MqttBus& Self(void* self) { return *static_cast<MqttBus*>(self); }

  void Run(const std::stop_token& stop) {
    for (Time retry_delay = kMinRetryDelay; !stop.stop_requested();
         retry_delay = std::min(2 * retry_delay, kMaxRetryDelay)) {
      const std::unique_ptr<mosquitto, decltype(&mosquitto_destroy)> client(
          mosquitto_new(client_options_.client.c_str(), true, this), mosquitto_destroy);
      const Steady::time_point start = Steady::now();
      const std::string cause = RunConnection(client.get(), stop);
      if (stop.stop_requested()) return;
      // Two programs with the same client id disconnect each other in turn, so the delay is reset
      // only after a connection that lasted.
      if (session_ != 0 && Steady::now() - start > kConnectTimeout) retry_delay = kMinRetryDelay;
      OnDisconnect(cause);
      Clock().Sleep(retry_delay, stop);
    }
  }

  int Configure(mosquitto* client) const {
    mosquitto_connect_callback_set(
        client, [](mosquitto* own, void* self, int code) { Self(self).OnConnect(own, code); });
    mosquitto_message_callback_set(
        client, [](mosquitto*, void* self, const mosquitto_message* message) {
          // An oversized message is truncated to one byte over the limit, so that its reader
          // rejects it.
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
    // The library explains a failed TLS handshake only in its log.
    mosquitto_log_callback_set(client, [](mosquitto*, void* self, int level, const char* line) {
      if (level == MOSQ_LOG_ERR && Self(self).refusal_.empty()) Self(self).refusal_ = line;
    });
    mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
    if (const Message& will = client_options_.will; !will.topic.empty()) {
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
  std::string RunConnection(mosquitto* client, const std::stop_token& stop) {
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
        // mosquitto_loop() does not wait during a handshake, so this loop would otherwise spin.
        std::this_thread::sleep_for(Time(1ms) * kPollMs);
      }
      Flush(client);
      status = mosquitto_loop(client, kPollMs, 1);
    }
    // The remaining messages are flushed. No DISCONNECT is sent, so the broker publishes the will.
    for (const auto end = Steady::now() + kMaxFinalFlushTime;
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
    for (const std::string& filter : client_options_.subscriptions)
      mosquitto_subscribe(client, nullptr, filter.c_str(), 0);
    log_(fmt::format("Connected to the broker at {}.", url_.Redacted()));
    const std::scoped_lock lock(mutex_);
    error_.clear();
    session_ = ++sessions_;
  }

  // Sends the queued messages. Returns whether one still awaits the broker's acknowledgement.
  bool Flush(mosquitto* client) {
    if (session_ == 0) return false;
    const auto send = [&](const Message& message, int* id) {
      mosquitto_publish(client, id, message.topic.c_str(), static_cast<int>(message.payload.size()),
                        message.payload.data(), id != nullptr ? 1 : 0,
                        message.delivery == Message::Delivery::kRetained);
    };
    std::unique_lock lock(mutex_);
    const std::deque<Message> messages = std::exchange(outbox_, {});
    const bool send_at_least_once = !unconfirmed_ && !at_least_once_queue_.empty();
    if (send_at_least_once) {
      unconfirmed_ = std::move(at_least_once_queue_.front());
      at_least_once_queue_.pop_front();
    }
    lock.unlock();
    for (const Message& message : messages) send(message, nullptr);
    if (send_at_least_once) send(unconfirmed_.value(), &unconfirmed_id_);
    return unconfirmed_.has_value();
  }

  void OnDisconnect(std::string cause) {
    if (cause.ends_with('.')) cause.pop_back();
    if (cause.ends_with("host name verification failed"))
      cause = "its certificate is another host's";
    if (cause.ends_with("certificate verify failed"))
      cause =
          "its certificate has expired, or --mqtt-ca does not name the authority that signed it";
    const std::string description =
        fmt::format("The broker at {} is away: {}.", url_.Redacted(), cause);
    std::unique_lock lock(mutex_);
    session_ = 0;
    outbox_.clear();
    if (unconfirmed_)
      at_least_once_queue_.push_front(std::exchange(unconfirmed_, std::nullopt).value());
    const bool changed = std::exchange(error_, description) != description;
    lock.unlock();
    if (changed) log_(description);
  }

  Url url_;
  MqttOptions options_;
  ClientOptions client_options_;
  Log log_;

  mutable std::mutex mutex_;
  std::deque<Message> outbox_;
  std::deque<Message> at_least_once_queue_;
  std::string error_;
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
    // This throws with the reason if the file is unreadable, which the library would not give.
    ReadFile(file);
  }
  if (options.certificate.empty() != options.key.empty())
    throw std::invalid_argument("--mqtt-cert and --mqtt-key go together");
  static std::once_flag once;
  std::call_once(once, InitialiseMqtt);
  return std::make_unique<MqttBus>(std::move(url), options, std::move(client_options),
                                   std::move(log));
}

}  // namespace eyelid::transport
