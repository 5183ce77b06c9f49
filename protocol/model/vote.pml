/*
 * The log and the vote at one head of the chain, for the model checker spin.
 * docs/model-checking.md says what is left out, and why. `python -m scripts.check_model` runs it.
 *
 * Computers are numbered from 0, and a set of them is a bit mask. The first HONEST follow the
 * protocol. If LIAR is 1 the last one lies, and any in between are switched off.
 *
 * There are no channels. Whatever an honest computer has sent stays on the network for ever, and
 * any other may act on it at any time, in any order, or never. That covers loss, delay, reordering,
 * relay and replay. The liar has no state: whatever it could sign, it may have shown to anyone.
 */

#ifndef COMPUTERS
#define COMPUTERS 3
#endif
#ifndef LIAR
#define LIAR 1
#endif
#ifndef HONEST
#define HONEST (COMPUTERS - LIAR)
#endif
#ifndef LIAR_STAYS
#define LIAR_STAYS 0 /* whether it keeps its links once the network heals, and holds the vote up */
#endif
#ifndef RESIGNED
#define RESIGNED 0 /* whether those that are switched off resigned first */
#endif
#ifndef BALLOTS
#define BALLOTS 2 /* the highest ballot before the network heals */
#endif

/* The properties. CHECKED is the sum of those that a search asserts. */
#define ONE_ENTRY 1
#define SAME_DROP 2
#define DEAD_STAYS_DEAD 4
#define MAJORITY_ONLY 8
#define PROGRESS 16
#ifndef CHECKED
#define CHECKED 31
#endif

/* The planted faults. FAULT is one of them, or 0 for the protocol as it is. */
#define SENDS_BEFORE_SYNC 1
#define COMPLETES_ANY_LIVE_BALLOT 2
#define GOES_ON_WHILE_SIGNED 3
#define FORGETS_ITS_VOTE 4
#define LARGER_DROP_KILLS 5
#define SAYS_DONE_WHEN_OUT 6
#define VERSION_1_RULE 7
#define HALF_IS_ENOUGH 8
#define NEVER_CLIMBS 9
#define WAITS_FOR_ANOTHER_CHAIN 10
#define JUNK_HIDES_A_VOTE 11
#define WAITS_FOR_A_HOLDOUT 12
#define MAJORITY_WAITS 13
#ifndef FAULT
#define FAULT 0
#endif

#define BIT(c) (1 << (c))
#define HAS(set, c) (((set) >> (c)) & 1)
#define SIZE(set) (HAS(set, 0) + HAS(set, 1) + HAS(set, 2) + HAS(set, 3) + HAS(set, 4))
#define EVERYONE (BIT(COMPUTERS) - 1)
#define THE_HONEST (BIT(HONEST) - 1)
#define LAST (COMPUTERS - 1)
#define STAYERS(leavers) (EVERYONE & ~(leavers))
#define THE_LIAR (LIAR << LAST)
#define THE_OFF (EVERYONE & ~THE_HONEST & ~THE_LIAR)
#define QUITTERS (RESIGNED * THE_OFF)
/* A liar that stays writes its entry, so it takes those that are off to hold the game up. */
#define DUE (BIT(0) | BIT(LAST) | (LIAR_STAYS * THE_OFF))
/* Four computers make two teams, and otherwise each is a team. */
#define TWO_TEAMS(set) (COMPUTERS == 4 -> ((set) & 5) && ((set) & 10) : SIZE(set) > 1)
/* Healing may take more ballots than the search allows before it. */
#define SLOTS (BALLOTS + 6)
#define LAPS 10

/* How a computer has left the head. BY_ENTRIES also stands for having seen proof of a cheat. */
#define AT_HEAD 0
#define BY_ENTRIES 1
#define BY_DROP 2
#define STOPPED 3 /* it is out, or its game has ended as disputed */

typedef Journal {
    byte went;
    byte completed; /* the ballot, if it went BY_DROP */
    byte entry; /* 0, or which version it wrote */
    byte ballot;
    byte leavers;
    bool aside; /* it keeps the Drop that the liar signed alone */
    short live /* a set of ballot numbers */
}

typedef Sent {
    byte entry;
    short passed; /* the ballots that a stance showed it to be above, without them in `signed` */
    byte stance[BALLOTS + 1]; /* the leavers that it showed, by ballot */
    byte drop[SLOTS] /* the leavers of the `drop` that it signed, by ballot */
}

Journal disk[HONEST];
Sent sent[HONEST];

/* These last for one atomic step, and are zero in every stored state. */
Journal memory;
byte choice;
bool healed;

/* These last for one d_step. */
hidden byte c, x, y, n, k, set, last, pledged, found, known, away, wanted, quitters, waiting;
hidden byte one_entry, same_drop, dead_stays_dead, majority_only, progress;

#define LYING (LIAR && !healed)
#define FROZEN (memory.live != 0 && FAULT != GOES_ON_WHILE_SIGNED)
#define DROPPED_BY(who) sent[who].drop[disk[who].completed]
#define IS_LIVE_FOR(me, who) \
    (HAS(memory.live, disk[who].completed) && sent[me].drop[disk[who].completed] == DROPPED_BY(who))

inline check(property, holds) {
    if
    :: CHECKED & property -> assert(holds)
    :: else
    fi
}

/* ---- The journal and the network ---- */

inline copy(to, from) {
    to.went = from.went; to.completed = from.completed; to.entry = from.entry;
    to.ballot = from.ballot; to.leavers = from.leavers; to.live = from.live; to.aside = from.aside
}

inline erase(journal) {
    journal.went = 0; journal.completed = 0; journal.entry = 0;
    journal.ballot = 0; journal.leavers = 0; journal.live = 0; journal.aside = 0
}

inline sync(me) {
    copy(disk[me], memory)
}

inline send(me) {
    one_entry = !memory.entry || !sent[me].entry || memory.entry == sent[me].entry;
    check(ONE_ENTRY, one_entry);
    sent[me].entry = (memory.entry -> memory.entry : sent[me].entry);
    if
    :: memory.went == AT_HEAD && memory.ballot > 0 ->
        sent[me].passed = sent[me].passed | ((BIT(memory.ballot) - 2) & ~memory.live);
        if
        :: !healed -> sent[me].stance[memory.ballot] = memory.leavers
        :: else
        fi;
        if
        :: HAS(memory.live, memory.ballot) -> sent[me].drop[memory.ballot] = memory.leavers
        :: else
        fi
    :: else
    fi
}

inline restart(me) {
    copy(memory, disk[me]);
    if
    :: FAULT == FORGETS_ITS_VOTE && memory.went == AT_HEAD ->
        memory.ballot = 0; memory.leavers = 0; memory.live = 0;
        sync(me)
    :: else
    fi;
    send(me)
}

/* ---- What one honest computer does. Each changes `memory` if the protocol allows it. ---- */

inline find_last_live(me) {
    last = 0;
    for (k : 1 .. memory.ballot) {
        last = (HAS(memory.live, k) -> k : last)
    }
    pledged = (last -> sent[me].drop[last] : 0)
}

inline leave_head(how) {
    memory.went = how; memory.ballot = 0; memory.leavers = 0
}

/* A move is a choice, so a computer that has forgotten making one may make another. */
inline write_entry(me) {
    if
    :: HAS(DUE, me) && !memory.entry && !FROZEN -> memory.entry = sent[me].entry + 1
    :: else
    fi
}

inline take_entries(me) {
    known = LIAR_STAYS * THE_LIAR;
    for (x : 0 .. HONEST - 1) {
        known = known | (sent[x].entry -> BIT(x) : 0) | (disk[x].went == BY_ENTRIES -> DUE : 0)
    }
    if
    :: !FROZEN && (LYING || (known & DUE) == DUE) -> leave_head(BY_ENTRIES)
    :: else
    fi
}

inline want(me, leaving) {
    find_last_live(me);
    if
    :: (leaving | pledged) != memory.leavers && (healed || memory.ballot < BALLOTS) ->
        memory.leavers = leaving | pledged;
        memory.ballot++;
        progress = memory.ballot < SLOTS;
        check(PROGRESS, progress)
    :: else
    fi
}

/* Once the network has healed, only each computer's latest stance is seen. */
#define SHOWS(who, number) (healed \
    -> disk[who].ballot == number && disk[who].leavers == memory.leavers \
    : sent[who].stance[number] == memory.leavers)
#define LISTS_AS_SIGNED(who, number) (healed \
    -> disk[who].went == AT_HEAD && HAS(disk[who].live, number) \
    : sent[who].drop[number] != 0)
#define PASSED_OVER(who, number) \
    (HAS(sent[who].passed, number) && (!healed || disk[who].went == AT_HEAD))

inline climb(me, number) {
    if
    :: FAULT != NEVER_CLIMBS && memory.leavers && number > memory.ballot ->
        found = LYING && !HAS(memory.leavers, LAST);
        for (x : 0 .. HONEST - 1) {
            found = found || (x != me && !HAS(memory.leavers, x) && SHOWS(x, number))
        }
        memory.ballot = (found -> number : memory.ballot)
    :: else
    fi
}

inline sign(me) {
    find_last_live(me);
    known = BIT(me) | (LYING -> BIT(LAST) : 0);
    for (x : 0 .. HONEST - 1) {
        known = known | (SHOWS(x, memory.ballot) || LISTS_AS_SIGNED(x, memory.ballot) -> BIT(x) : 0)
    }
    if
    :: memory.leavers && memory.leavers != pledged && !(STAYERS(memory.leavers) & ~known) ->
        memory.live = memory.live | BIT(memory.ballot)
    :: else
    fi
}

inline let_die(me, number) {
    if
    :: HAS(memory.live, number) ->
        set = sent[me].drop[number];
        found = LYING && !HAS(set, LAST);
        for (x : 0 .. HONEST - 1) {
            found = found || (x != me && !HAS(set, x) && (
                PASSED_OVER(x, number)
                || disk[x].went == BY_ENTRIES
                || (disk[x].went == STOPPED && FAULT == SAYS_DONE_WHEN_OUT)
                || (disk[x].went == BY_DROP && IS_LIVE_FOR(me, x) && (
                    disk[x].completed < number
                    || (disk[x].completed > number && FAULT == LARGER_DROP_KILLS)))))
        }
        memory.live = (found -> memory.live & ~BIT(number) : memory.live)
    :: else
    fi
}

/* Whose signatures can be had. One who has completed the Drop passes on all of them. */
inline find_signers(number, leaving) {
    known = (LYING -> BIT(LAST) : 0);
    for (y : 0 .. HONEST - 1) {
        if
        :: sent[y].drop[number] == leaving ->
            known = known | (disk[y].completed == number -> STAYERS(leaving) : BIT(y))
        :: else
        fi
    }
    found = !(STAYERS(leaving) & ~known)
}

inline complete(me, number) {
    find_last_live(me);
    if
    :: HAS(memory.live, number) && (number == last || FAULT == COMPLETES_ANY_LIVE_BALLOT) ->
        find_signers(number, sent[me].drop[number]);
        if
        :: found -> leave_head(BY_DROP); memory.completed = number
        :: else
        fi
    :: else
    fi
}

/*
 * A complete Drop leaves me out. Version 1 weighed its signers against the leavers that it could
 * reach, and timers may say that it reaches none, and that it has given cause.
 */
inline judge_drop(me, leaving) {
    if
    :: FAULT == VERSION_1_RULE -> found = SIZE(STAYERS(leaving)) >= SIZE(BIT(me))
    :: FAULT == HALF_IS_ENOUGH -> found = 2 * SIZE(STAYERS(leaving)) >= COMPUTERS
    :: else -> found = 2 * SIZE(STAYERS(leaving)) > COMPUTERS
    fi;
    /* The property counts the signatures that exist, not the names in the Drop. */
    majority_only = !found || 2 * SIZE(known & STAYERS(leaving)) > COMPUTERS;
    check(MAJORITY_ONLY, majority_only);
    if
    :: found || !TWO_TEAMS(leaving) -> leave_head(STOPPED)
    :: else ->
        wanted = wanted | STAYERS(leaving);
        memory.aside = memory.aside || (LIAR_STAYS && STAYERS(leaving) == THE_LIAR)
    fi
}

/* Looks at the Drop that `signer` signed with that ballot, or at the liar's own. */
inline hear_of_drop(me, signer, number) {
    set = (signer < HONEST -> sent[signer].drop[number] : STAYERS(BIT(LAST)));
    if
    :: HAS(set, me) && memory.went == AT_HEAD ->
        find_signers(number, set);
        if
        :: found -> judge_drop(me, set)
        :: else
        fi
    :: else
    fi
}

/* ---- The properties that hold between steps ---- */

inline check_votes() {
    same_drop = true;
    dead_stays_dead = true;
    for (c : 0 .. HONEST - 1) {
        if
        :: disk[c].went == BY_DROP ->
            for (x : 0 .. HONEST - 1) {
                if
                :: HAS(DROPPED_BY(c), x)
                :: !HAS(DROPPED_BY(c), x) && disk[x].went == BY_DROP && !HAS(DROPPED_BY(x), c) ->
                    same_drop = same_drop && disk[x].completed == disk[c].completed;
                    same_drop = same_drop && DROPPED_BY(x) == DROPPED_BY(c)
                :: !HAS(DROPPED_BY(c), x) && disk[x].went == BY_ENTRIES ->
                    same_drop = same_drop && (STAYERS(DROPPED_BY(c)) & ~THE_HONEST)
                :: else
                fi
            }
        :: else
        fi;
        for (n : 1 .. BALLOTS) {
            set = sent[c].drop[n];
            if
            :: set && !HAS(disk[c].live, n) && !(STAYERS(set) & ~THE_HONEST) ->
                find_signers(n, set);
                dead_stays_dead = dead_stays_dead && !found
            :: else
            fi
        }
    }
    check(SAME_DROP, same_drop);
    check(DEAD_STAYS_DEAD, dead_stays_dead)
}

/* Ballots only rise, so a stance that nobody can still match need not tell states apart. */
inline forget_useless_stances() {
    for (c : 0 .. HONEST - 1) {
        for (n : 1 .. BALLOTS) {
            set = sent[c].stance[n];
            found = false;
            for (x : 0 .. HONEST - 1) {
                found = found || (x != c && !HAS(set, x) && disk[x].went == AT_HEAD
                    && (disk[x].ballot < n || (disk[x].ballot == n && disk[x].leavers == set)))
            }
            sent[c].stance[n] = (found -> set : 0)
        }
        /* To have passed a ballot over matters only to one who holds it live, or may yet sign it. */
        found = 0;
        for (x : 0 .. HONEST - 1) {
            if
            :: x != c && disk[x].went == AT_HEAD ->
                found = found | disk[x].live | (255 & ~(BIT(disk[x].ballot) - 1))
            :: else
            fi
        }
        sent[c].passed = sent[c].passed & found
    }
}

#define CHANGED(me) (memory.went != disk[me].went || memory.entry != disk[me].entry \
    || memory.ballot != disk[me].ballot || memory.live != disk[me].live \
    || memory.aside != disk[me].aside)

active [HONEST] proctype computer() {
end:
    do
    :: atomic {
        disk[_pid].went == AT_HEAD ->
        d_step { copy(memory, disk[_pid]) };
        if
        :: d_step { write_entry(_pid) }
        :: d_step { take_entries(_pid) }
        :: d_step { sign(_pid) }
        /* A timer, or a person, may turn against any of the others or relent, at any time. */
        :: memory.ballot < BALLOTS ->
            select (choice : 0 .. EVERYONE);
            if
            :: HAS(choice, _pid)
            :: else -> d_step { want(_pid, choice) }
            fi
        :: select (choice : 1 .. BALLOTS);
            if
            :: choice > memory.ballot -> d_step { climb(_pid, choice) }
            :: HAS(memory.live, choice) -> d_step { let_die(_pid, choice) }
            :: HAS(memory.live, choice) -> d_step { complete(_pid, choice) }
            :: d_step {
                for (c : 0 .. HONEST - 1 + LIAR) {
                    hear_of_drop(_pid, c, choice)
                }
            }
            fi
        fi;
        /* A crash before both the sync and the send changes nothing, and one after is a restart. */
        if
        :: CHANGED(_pid) ->
            if
            :: d_step { sync(_pid); send(_pid) }
            :: d_step {
                if
                :: FAULT == SENDS_BEFORE_SYNC -> send(_pid)
                :: FAULT == FORGETS_ITS_VOTE -> sync(_pid); send(_pid)
                :: else -> sync(_pid)
                fi;
                restart(_pid)
            }
            fi;
            d_step { check_votes(); forget_useless_stances(); erase(memory); choice = 0 }
        :: else -> d_step { erase(memory); choice = 0 }
        fi
    }
    od
}

/* ---- Healing ---- */

/* Those who will never answer me: a liar that has gone, the off, and any on another chain. */
inline find_away(me) {
    away = THE_OFF | (LIAR_STAYS -> 0 : THE_LIAR);
    for (x : 0 .. HONEST - 1) {
        found = disk[x].went == STOPPED || (disk[x].went == BY_DROP && (HAS(DROPPED_BY(x), me)
            || (!IS_LIVE_FOR(me, x) && FAULT != WAITS_FOR_ANOTHER_CHAIN)));
        away = away | (found -> BIT(x) : 0)
    }
}

/* Timers fire only against those who are away, and only while the game is held up. */
inline add_timeouts(me) {
    find_away(me);
    found = memory.live || wanted || (DUE & ~known & away);
    for (x : 0 .. HONEST - 1) {
        found = found || (x != me && HAS(DUE & ~known, x) && disk[x].leavers)
    }
    wanted = wanted | (found -> away : 0)
}

/* A vote aside comes whole from whoever keeps it, so its signer cannot crowd it out. */
inline hear_of_asides(me) {
    for (x : 0 .. HONEST - 1) {
        found = disk[x].aside && (x == me || FAULT != JUNK_HIDES_A_VOTE);
        wanted = wanted | (found -> THE_LIAR : 0)
    }
}

/*
 * A liar that stays is late if I wait for its signature, or if it ignores a vote that a resignation,
 * a vote aside or a majority calls for.
 */
inline add_holdout(me) {
    find_last_live(me);
    found = last || (quitters && FAULT != WAITS_FOR_A_HOLDOUT);
    for (c : 0 .. LAST - 1) {
        n = 1;
        for (x : 0 .. HONEST - 1) {
            n = n + (x != me && !HAS(away, x) && HAS(disk[x].leavers, c))
        }
        found = found || (HAS(wanted, c) && 2 * n > COMPUTERS && FAULT != MAJORITY_WAITS)
    }
    wanted = wanted | (found -> LIAR_STAYS * THE_LIAR : 0)
}

/* Everything that one computer does when it has heard everything, in the order of the program. */
inline catch_up(me) {
    copy(memory, disk[me]);
    wanted = QUITTERS;
    hear_of_asides(me);
    for (n : 1 .. SLOTS - 1) {
        let_die(me, n);
        for (c : 0 .. HONEST - 1) {
            hear_of_drop(me, c, n)
        }
    }
    quitters = wanted;
    /* A mover who wants a vote does not move. */
    if
    :: memory.went == AT_HEAD && !(LIAR_STAYS && quitters) -> write_entry(me)
    :: else
    fi;
    if
    :: memory.went == AT_HEAD -> take_entries(me)
    :: else
    fi;
    if
    :: memory.went == AT_HEAD ->
        add_timeouts(me);
        add_holdout(me);
        want(me, wanted);
        for (c : 0 .. HONEST - 1) {
            n = disk[c].ballot;
            climb(me, n)
        }
        sign(me);
        send(me);
        find_last_live(me);
        n = last;
        complete(me, n)
    :: else
    fi;
    sync(me);
    send(me)
}

#if CHECKED & PROGRESS
hidden byte lap, turn;

/*
 * From every state, the network may heal: the liar stops lying, and the honest take turns to hear
 * all that the others know. Each must then get past the head, unless a liar stays, nobody resigned,
 * and they are too few to go on without it. All healed runs end in one state.
 */
active proctype network() {
    atomic {
        d_step {
            healed = true;
            for (lap : 1 .. LAPS) {
                for (turn : 0 .. HONEST - 1) {
                    if
                    :: disk[turn].went == AT_HEAD -> catch_up(turn)
                    :: else
                    fi
                }
            }
            skip
        };
        d_step {
            check_votes();
            waiting = 0;
            for (c : 0 .. HONEST - 1) {
                waiting = waiting + (disk[c].went == AT_HEAD)
            }
            progress = !waiting || (LIAR_STAYS && !QUITTERS && 2 * waiting <= COMPUTERS);
            assert(progress);
            for (c : 0 .. HONEST - 1) {
                erase(disk[c]);
                disk[c].went = STOPPED;
                sent[c].entry = 0;
                sent[c].passed = 0;
                for (n : 0 .. SLOTS - 1) {
                    sent[c].drop[n] = 0;
                    sent[c].stance[n % (BALLOTS + 1)] = 0
                }
            }
            erase(memory)
        }
    }
}
#endif
