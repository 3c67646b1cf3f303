#include "engine/guest/LateMounts.h"

#include "engine/guest/MountPoint.h"

#include <algorithm>

namespace cordon::guest {

struct LateMounts::Mounted {
    Mounted(Loop& loop, Channel channel, Path path)
        : point{std::move(path)}, relay{std::in_place, loop, std::move(channel)}
    {
    }

    /// The worker's, except for abort().
    MountPoint point;
    std::optional<FuseRelay> relay;
    bool ready = false;
};

LateMounts::LateMounts(Loop& loop, std::function<void(const std::string&)> toHost)
    : m_loop{loop}, m_toHost{std::move(toHost)}, m_worker{loop, 1}
{
}

void LateMounts::add(std::string_view header, Channel channel)
{
    const std::uint32_t number = takeNumber(header);
    // A new channel can overtake the word that the last one at its place has gone.
    const auto earlier = std::ranges::find(
        m_mounts, Path{header}, [](const auto& each) { return each.second->point.path(); });
    if (earlier != m_mounts.end())
        remove(earlier->first);

    const auto mounted = std::make_shared<Mounted>(m_loop, std::move(channel), header);
    m_mounts[number] = mounted;
    const auto root = std::make_shared<Fd>();
    m_worker.run([mounted, root] { *root = mounted->point.mount(mounted->relay->device()); },
                 [this, number, mounted, root](const Error* failure) {
                     mounted->ready = failure == nullptr;
                     if (mounted->ready)
                         mounted->relay->start(std::move(*root));
                     const std::string why = mounted->ready ? "" : failure->what();
                     m_toHost(encodePacket(Control::Mounted, encodeNumber(number) + why));
                 });
}

void LateMounts::remove(std::uint32_t number)
{
    const auto entry = m_mounts.extract(number);
    if (entry.empty())
        return;
    const std::shared_ptr<Mounted>& mounted = entry.mapped();
    m_worker.run(
        [mounted] { mounted->point.unmount(); },
        [mounted](const Error*) { mounted->relay->cut([mounted] { mounted->relay.reset(); }); });
}

void LateMounts::abort()
{
    for (const auto& [number, mounted] : m_mounts) {
        if (mounted->ready)
            mounted->point.abort();
    }
}

} // namespace cordon::guest
