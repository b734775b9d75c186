#include "session/applicant.hpp"

namespace ft {

using Answer = detail::Applicant::Answer;

const Peer& JoinRequest::peer() const { return applicant_->peer; }

const void* JoinRequest::message(detail::TypeKey type) const {
    return applicant_->message_type.type.key == type ? applicant_->message.at() : nullptr;
}

Player JoinRequest::returning() const { return applicant_->returning; }

void JoinRequest::admit() const { resume(applicant_->returning); }

void JoinRequest::resume(Player player) const {
    if (applicant_->answer != Answer::none) return;
    applicant_->answer = Answer::admitted;
    applicant_->returning = player;
}

void JoinRequest::refuse(std::string reason) const {
    if (applicant_->answer != Answer::none) return;
    applicant_->answer = Answer::refused;
    applicant_->reason = std::move(reason);
}

}  // namespace ft
