#include "ui/models/Bundle.h"

#include "ui/models/Wording.h"

namespace cordon::ui {

Bundle Bundle::of(const AuditEvent& event)
{
    const bool isRequest = event.action == "http.request";
    const bool isTraffic =
        isRequest || event.action == "network.connect" || event.action == "model.usage";
    if (!isTraffic || event.status != "success" || !event.violation.isEmpty()
        || event.approvalStatus != "not_required")
        return {.oldestSeq = event.seq};
    return {.oldestSeq = event.seq,
            .requests = isRequest ? 1 : 0,
            .isRoutine = true,
            .sandboxes = {event.sandbox},
            .hosts = {event.target.section('/', 0, 0)},
            .requestLines = isRequest ? QStringList{Wording::target(event)} : QStringList{}};
}

void Bundle::absorb(const Bundle& older)
{
    oldestSeq = older.oldestSeq;
    events += older.events;
    requests += older.requests;
    for (const auto list : {&Bundle::sandboxes, &Bundle::hosts, &Bundle::requestLines}) {
        for (const QString& item : older.*list) {
            if ((this->*list).size() < maxListed && !(this->*list).contains(item))
                (this->*list).append(item);
        }
    }
}

QString Bundle::title() const
{
    return requests > 0 ? QCoreApplication::translate("Bundle", "%Ln request(s)", nullptr, requests)
                        : QCoreApplication::translate("Bundle", "Traffic");
}

QString Bundle::target() const
{
    return requestLines.size() == 1 && hosts.size() == 1 ? requestLines.first() : hosts.join(", ");
}

} // namespace cordon::ui
