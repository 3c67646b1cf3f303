#include "engine/disks/DiskMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/disks/Snapshots.h"
#include "engine/image/Shelf.h"
#include "engine/image/Tools.h"
#include "engine/sandbox/Sandboxes.h"

namespace cordon {
namespace {

Json describeSnapshot(const DiskSnapshot& snapshot)
{
    return {{"name", snapshot.name},
            {"taken_at", formatTime(snapshot.takenAt)},
            {"bytes", diskUse({snapshot.folder}).at(0)}};
}

/// One call's work on a sandbox's disk, in steps. The sandbox may go between any two.
class DiskWork : public std::enable_shared_from_this<DiskWork> {
public:
    DiskWork(Sandboxes& sandboxes, const Call& call)
        : m_sandboxes{sandboxes}, m_call{call},
          m_record{sandboxes.find(call.params().at("sandbox")).record()}
    {
    }

    void save()
    {
        refuseIsolated();
        m_snapshot.name = newSnapshotName(m_places, m_call.params().value("name", ""));
        const bool wasKept = m_record.spec.keep;
        sandbox().keep();
        copyWhileStill(
            [this](Runtime& runtime, const GuestRef& guest) {
                m_result =
                    describeSnapshot(takeSnapshot(m_places, runtime, guest, m_snapshot.name));
            },
            [this, wasKept] {
                m_result["now_kept"] = !wasKept;
                answer("snapshot.save");
            });
    }

    void restore()
    {
        refuseIsolated();
        m_snapshot = findSnapshot(m_places, m_call.params().value("name", ""));
        sandbox().stop(Source::User, "the user restored a snapshot", false, step([this] {
                           work(
                               false, [this] { restoreSnapshot(m_snapshot, m_places); },
                               [this] { startAfterRestoring(); });
                       }));
    }

    void remove()
    {
        m_snapshot = findSnapshot(
            m_places, checkedName(m_call.params().at("name").get<std::string>(), "a snapshot"));
        m_result = {{"name", m_snapshot.name}};
        const Path doomed = m_places.snapshots / (".removed-" + m_snapshot.name);
        removeTree(doomed);
        std::filesystem::rename(m_snapshot.folder, doomed);
        services().worker.run([doomed] { removeTree(doomed); },
                              step([this] { answer("snapshot.remove"); }));
    }

    void list()
    {
        m_call.replyFrom(services().worker, [places = m_places] {
            Json all = Json::array();
            std::ranges::transform(listSnapshots(places), std::back_inserter(all),
                                   describeSnapshot);
            return Json{{"snapshots", all}};
        });
    }

    void fork()
    {
        refuseIsolated();
        const Json& params = m_call.params();
        if (params.value("name", Json{}) == m_record.spec.name)
            throw Error{ErrorCode::InvalidInput, "a fork needs a name of its own"};
        Json request = parseJson(m_record.request);
        request.update({{"keep", true}, {"detach", true}, {"idle", true}});
        request["name"] = params.value("name", Json{});
        for (const char* key : {"workspace", "host", "ssh"}) {
            if (params.contains(key))
                request[key] = params[key];
        }
        if (params.contains("snapshot"))
            m_snapshot = findSnapshot(m_places, params["snapshot"]);
        m_fork = &m_sandboxes.add(request);
        const SandboxPlaces own{services().paths, m_fork->record().id};
        m_undo = [this] { m_fork->stop(Source::System, "", true, [](const Error*) {}); };
        attempt([&] {
            makePrivateFolder(own.folder);
            if (const auto build = pinnedBuild(m_places.systemImage))
                pinBuild(build->folder, own.systemImage);
            if (!m_snapshot.name.empty()) {
                services().starter.run([this, own] { restoreSnapshot(m_snapshot, own); },
                                       step([this] { startFork(); }));
                return;
            }
            copyWhileStill(
                [own](Runtime& runtime, const GuestRef& guest) {
                    copyOwnThings(runtime, guest, own.folder);
                },
                [this] { startFork(); });
        });
    }

private:
    [[nodiscard]] SandboxServices& services() const { return m_sandboxes.services(); }
    [[nodiscard]] Sandbox& sandbox() const { return m_sandboxes.find(m_record.id); }
    [[nodiscard]] Progress progress() const
    {
        return [call = m_call](const std::string& words) { call.progress(words); };
    }

    void refuseIsolated() const
    {
        if (sandbox().record().isolation)
            sandbox().requireRunning();
    }

    /// Fails the call, and puts things back, if `action` throws.
    void attempt(const Callback& action)
    try {
        action();
    } catch (const std::exception&) {
        const Error failure = toError(std::current_exception());
        m_hold.reset();
        if (const Callback undo = std::exchange(m_undo, {}))
            undo();
        resume([call = m_call, failure](const Error*) { call.fail(failure); });
    }

    [[nodiscard]] Sandbox::Done step(Callback next)
    {
        return [self = shared_from_this(), next = std::move(next)](const Error* failure) {
            self->attempt([&] {
                if (failure != nullptr)
                    throw Error{*failure};
                next();
            });
        };
    }

    /// Runs `job` while nothing can start or resume the sandbox.
    void work(bool mayBePaused, Callback job, Callback then)
    {
        refuseIsolated();
        sandbox().requireUnheld();
        m_hold = sandbox().holdStill(mayBePaused);
        services()
            .fleet.workerOf(m_record.placement, services().starter)
            .run(std::move(job), step([this, then = std::move(then)] {
                     m_hold.reset();
                     then();
                 }));
    }

    /// Pauses a running sandbox for the copy.
    void copyWhileStill(const std::function<void(Runtime&, const GuestRef&)>& copy,
                        const Callback& then)
    {
        sandbox().requireUnheld();
        if (m_record.state == SandboxState::Paused && m_record.spec.tier != "container") {
            throw Error{ErrorCode::Conflict, m_record.spec.name
                                                 + " is paused, and its latest writes are only in "
                                                   "its memory; first resume or stop it"};
        }
        const Callback copyNow = [=, this] {
            work(
                true,
                [copy, &runtime = sandbox().runtime(), guest = sandbox().guest()] {
                    copy(runtime, guest);
                },
                [this, then] { resume(step(then)); });
        };
        if (m_record.state != SandboxState::Running) {
            copyNow();
            return;
        }
        const Sandbox::Done pause = step([this, copyNow] {
            sandbox().setPaused(true, step([this, copyNow] {
                                    m_hasPaused = true;
                                    copyNow();
                                }));
        });
        sandbox().flushDisk([pause] { pause(nullptr); });
    }

    void resume(const Sandbox::Done& done)
    {
        Sandbox* paused = m_sandboxes.withId(m_record.id);
        if (!std::exchange(m_hasPaused, false) || paused == nullptr
            || paused->record().state != SandboxState::Paused || paused->record().isolation) {
            done(nullptr);
            return;
        }
        try {
            paused->setPaused(false, done);
        } catch (const Error& refusal) {
            done(&refusal);
        }
    }

    void startAfterRestoring()
    {
        record("snapshot.restore", m_record);
        const Callback reply = [this] { m_call.reply(m_sandboxes.describe(sandbox().record())); };
        if (m_record.isUp())
            sandbox().start(progress(), step(reply));
        else
            reply();
    }

    void startFork()
    {
        // From here on it clears up after itself, unless it is refused before it has a record.
        m_undo = [own = SandboxPlaces{services().paths, m_fork->record().id}] {
            if (!exists(own.record)) {
                unpinBuild(own.systemImage);
                removeTree(own.folder);
            }
        };
        m_fork->start(progress(), step([this] {
                          record("sandbox.fork", m_fork->record());
                          m_call.reply(m_sandboxes.describe(m_fork->record()));
                      }));
    }

    void record(const std::string& action, const SandboxRecord& subject) const
    {
        const bool forks = subject.id != m_record.id;
        Json params{{"snapshot", m_snapshot.name.empty() ? Json{} : Json(m_snapshot.name)}};
        if (forks)
            params["sandbox_id"] = m_record.id;
        services().audit.append({.subject = subject.subject(),
                                 .source = Source::User,
                                 .action = action,
                                 .resourceType = forks ? "sandbox" : "snapshot",
                                 .resourceName = forks ? m_record.spec.name : m_snapshot.name,
                                 .inputParams = dumpJson(params)});
    }

    void answer(const std::string& action)
    {
        record(action, m_record);
        services().audit.whenSettled([call = m_call, result = m_result] { call.reply(result); });
    }

    Sandboxes& m_sandboxes;
    Call m_call;
    /// As it was when the call came.
    SandboxRecord m_record;
    SandboxPlaces m_places{services().paths, m_record.id};
    DiskSnapshot m_snapshot;
    Json m_result;
    /// Unlisted until it starts, so that nobody else can remove it.
    Sandbox* m_fork = nullptr;
    std::shared_ptr<void> m_hold;
    Callback m_undo;
    bool m_hasPaused = false;
};

} // namespace

void addSnapshotMethods(ApiServer& api, Sandboxes& sandboxes)
{
    for (const auto& [method, work] : {std::pair{"snapshot.save", &DiskWork::save},
                                       {"snapshot.restore", &DiskWork::restore},
                                       {"snapshot.remove", &DiskWork::remove},
                                       {"snapshot.list", &DiskWork::list},
                                       {"sandbox.fork", &DiskWork::fork}}) {
        api.add(method, work == &DiskWork::list ? Role::Observer : Role::Operator,
                [&sandboxes, begin = work](const Call& call) {
                    std::invoke(begin, std::make_shared<DiskWork>(sandboxes, call));
                });
    }
}

} // namespace cordon
