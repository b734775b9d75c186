#include "transport/netcode/desk.hpp"

#include "transport/netcode/token.hpp"

namespace ft::transport::netcode {
namespace {

using namespace std::chrono_literals;

// One host may be a whole crowd of bots, or of players behind one NAT.
constexpr Rate work_each_host{.burst = 256, .interval = 10ms};
constexpr Rate work_in_all{.burst = 96, .interval = 1250us};
// A few busy hosts can use all of that. It takes a thousand to use up this as well.
constexpr Rate reserve_each_host{.burst = 2, .interval = 5s};
constexpr Rate reserve_in_all{.burst = 32, .interval = 5ms};
constexpr Rate wrong_guesses_each_host{.burst = 5, .interval = 1s};
constexpr Rate wrong_guesses_in_all{.burst = 500, .interval = 10ms};

constexpr Duration cookie_period = 5s;
constexpr std::chrono::seconds token_lifetime = 30s;
constexpr std::size_t remembered_answers = 256;

// Behind NAT a server cannot know its own address. The client uses the one that answered it.
constexpr Address this_server{.family = Address::Family::ipv4};

ByteWriter& write_padded_address(ByteWriter& out, const Address& address) {
    return out.number(address.family).bytes(address.bytes).number(address.port);
}

Gate::Outcome outcome_of(Verdict verdict) {
    if (verdict == Verdict::welcome) return Handled{};
    return Refusal{reason_for(verdict), ""};
}

}  // namespace

Desk::Desk(Port& port, const ListenOptions& options, const Environment& environment)
    : port_(&port),
      environment_(environment),
      protocol_id_(options.protocol_id),
      has_backend_(options.backend_key.has_value()),
      secret_key_(options.secret_key ? *options.secret_key : draw<Key>(environment)),
      public_key_(public_half(secret_key_)),
      cookie_secret_(draw<Key>(environment)),
      token_secret_(draw<Key>(environment)),
      work_(work_each_host, work_in_all, environment),
      reserve_(reserve_each_host, reserve_in_all, environment),
      wrong_guesses_(wrong_guesses_each_host, wrong_guesses_in_all, environment) {
    if (!options.password.empty())
        password_digest_ = password_digest(options.password, public_key_);
}

Gate::Outcome Desk::read(const DeskMessage& message, const Address& from,
                         std::uint64_t unix_seconds, Time now) {
    if (const auto* hello = std::get_if<Hello>(&message)) return offer(*hello, from, now);
    const auto* application = std::get_if<Application>(&message);
    if (application == nullptr) return &DropStats::unexpected;
    if (judge(application->hello) != Verdict::welcome ||
        !has_fresh_cookie(*application, from, now)) {
        return offer(application->hello, from, now);
    }
    if (const auto known = answers_.find(application->cookie); known != answers_.end()) {
        send(from, known->second, now);
        return Handled{};
    }
    return consider(*application, from, unix_seconds, now);
}

Gate::Outcome Desk::offer(const Hello& hello, const Address& from, Time now) {
    const Verdict verdict = judge(hello);
    send(from, Offer{verdict, hello.client_key, public_key_, cookie(hello, from, now)}, now);
    return outcome_of(verdict);
}

Gate::Outcome Desk::consider(const Application& application, const Address& from,
                             std::uint64_t unix_seconds, Time now) {
    // A host that is out of guesses must not learn that this one was right.
    RateLimit& work = work_.allows(from, now) ? work_ : reserve_;
    if (!work.allows(from, now) || !wrong_guesses_.allows(from, now)) return &DropStats::refused;
    work.charge(from, now);

    const std::optional<Key> key = box_key(application.hello.client_key, secret_key_);
    Key digest{};
    if (!key || !open_box(digest, application.box, application.nonce, *key)) {
        return &DropStats::unauthentic;
    }
    const bool wrong = password_digest_ && !same_secret(digest, *password_digest_);
    if (wrong) wrong_guesses_.charge(from, now);

    const Verdict verdict = wrong ? Verdict::wrong_password : Verdict::welcome;
    const Answer reply = answer(verdict, *key, from, unix_seconds);
    remember(application.cookie, reply);
    send(from, reply, now);
    return outcome_of(verdict);
}

Verdict Desk::judge(const Hello& hello) const {
    if (hello.protocol_id != protocol_id_) return Verdict::different_game;
    if (has_backend_) return Verdict::token_required;
    const bool pins_another = hello.pinned_key != Key{} && hello.pinned_key != public_key_;
    return pins_another ? Verdict::wrong_server_key : Verdict::welcome;
}

Key Desk::cookie(const Hello& hello, const Address& from, Time when) const {
    std::array<std::uint8_t, sizeof from + sizeof(Key) + sizeof when> buffer{};
    ByteWriter out(buffer);
    write_padded_address(out, from).bytes(hello.client_key);
    return keyed_hash(out.number(when.time_since_epoch() / cookie_period).written(),
                      cookie_secret_);
}

bool Desk::has_fresh_cookie(const Application& application, const Address& from, Time now) const {
    const auto is_from = [&](Time when) {
        return same_secret(application.cookie, cookie(application.hello, from, when));
    };
    return is_from(now) || is_from(now - cookie_period);
}

Key Desk::token_key(const Address& address) const {
    std::array<std::uint8_t, sizeof address> buffer{};
    ByteWriter out(buffer);
    return keyed_hash(write_padded_address(out, address).written(), token_secret_);
}

Answer Desk::answer(Verdict verdict, const Key& box_key, const Address& from,
                    std::uint64_t unix_seconds) const {
    Answer::Text text{};
    ByteWriter plain(text);
    plain.number(verdict);
    if (verdict == Verdict::welcome) {
        const TokenOptions options{.server = this_server,
                                   .client_id = draw<std::uint64_t>(environment_),
                                   .lifetime = token_lifetime,
                                   .timeout = 0s,
                                   .protocol_id = protocol_id_};
        const ConnectToken token =
            write_token(issue_token(token_key(from), options, unix_seconds, environment_));
        plain.bytes(Bytes(token).first(short_token_size));
    }
    Answer reply{.nonce = draw<Nonce>(environment_)};
    ByteWriter out(reply.box);
    seal_box(out, text, reply.nonce, box_key);
    return reply;
}

void Desk::remember(const Key& cookie, const Answer& answer) {
    if (answer_order_.size() == remembered_answers) {
        answers_.erase(answer_order_.front());
        answer_order_.pop_front();
    }
    answers_.emplace(cookie, answer);
    answer_order_.push_back(cookie);
}

void Desk::send(const Address& to, const DeskMessage& message, Time now) {
    port_->link->send(to, write_desk_message(message, port_->outgoing), now);
}

}  // namespace ft::transport::netcode
