//! Random plans, variants and clouds.

use index_vec::{Idx, index_vec};
use planground_sim::*;

use crate::stack::{Change, Stack};

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x2545_f491_4f6c_dd1d) ^ 0x5555)
    }

    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }

    fn id_below<Id: Idx>(&mut self, bound: u32) -> Id {
        Id::from_usize(self.below(bound) as usize)
    }

    fn with_probability(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize]
    }

    fn maybe<T>(&mut self, percent: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.with_probability(percent).then(|| make(self))
    }

    /// Mostly whole seconds, so that events often fall in one instant.
    fn time(&mut self) -> Millis {
        self.pick(&[0, 1000, 1000, 2000, 2000, 3000, 5000, 777, 12_000])
    }

    pub fn plan(&mut self, faults: bool) -> (Work, Variant) {
        use Change::*;
        let mut stack = Stack::default();
        let mut variant = Variant::default();
        let mut resources: Vec<Vec<InstanceId>> = Vec::new();
        let (size, rolling) = (2 + self.below(5), self.pick(&[15, 30, 70]));
        for _ in 0..1 + self.below(6) {
            let changes = [
                Keep, Create, Update, Update, Replace, Replace, Replace, Delete, Read, Tainted,
            ];
            let (usual, is_module) = (self.pick(&changes[..9]), self.with_probability(15));
            let count = self.pick(&[1, 1, 2, size, size, size]) * if is_module { 2 } else { 1 };
            let own: Vec<_> = (0..count)
                .map(|_| {
                    if self.with_probability(15) {
                        self.pick(&changes)
                    } else {
                        usual
                    }
                })
                .collect();
            let instances = stack.resource(&own);
            if is_module {
                instances
                    .chunks(2)
                    .for_each(|pair| stack.uses(pair[1], pair[0]));
            }
            for earlier in &resources {
                match self.below(12) {
                    0..=2 => stack.each_uses_its_own(&instances, earlier),
                    3 => stack.all_use(&instances, earlier),
                    4 if self.with_probability(30) => stack.used(instances[0], earlier[0]),
                    5 if self.with_probability(30) => instances
                        .iter()
                        .for_each(|&id| stack.uses(id, self.pick(earlier))),
                    _ => {}
                }
            }
            if self.with_probability(10) {
                stack.create_before_destroy(&instances);
            }
            if self.with_probability(15) {
                variant.restarting.extend(&instances);
            }
            if self.with_probability(rolling) {
                let members = instances
                    .chunks(if is_module { 2 } else { 1 })
                    .map(|ids| IdRange::inclusive(ids[0], ids[ids.len() - 1]));
                variant.rollouts.push(self.rollout(members.collect()));
            }
            resources.push(instances);
        }
        if self.with_probability(40) {
            variant.dependencies = Dependencies::Instance;
        }
        let mut work = stack.work(self.with_probability(15));
        let conditions = [
            Condition::Precondition,
            Condition::Postcondition,
            Condition::Blocked,
        ];
        for operation in work.operations.iter_mut().filter(|_| faults) {
            operation.failing = self.maybe(2, |random| random.pick(&conditions));
        }
        (work, variant)
    }

    fn rollout(&mut self, members: Vec<IdRange<InstanceId>>) -> Rollout {
        use Amount::{Count, Percent};
        let amounts = [
            Count(0),
            Count(1),
            Count(1),
            Count(2),
            Count(4),
            Percent(25.0),
            Percent(50.0),
            Percent(100.0),
        ];
        Rollout {
            members,
            max_unavailable: self.maybe(75, |random| random.pick(&amounts)),
            max_surge: self.maybe(50, |random| random.pick(&amounts)),
            pause: if self.with_probability(30) {
                self.time()
            } else {
                0
            },
            batch: self.with_probability(25),
        }
    }

    pub fn settings(&mut self, work: &Work, faults: bool) -> Settings {
        let instances = work.instances.len() as u32;
        let mut settings = Settings::new(work.operations.len());
        settings.parallelism = self.pick(&[1, 2, 3, 4, 10, 100]);
        settings.order = self.pick(&[
            Order::Ready,
            Order::Ready,
            Order::Random,
            Order::CriticalPath,
        ]);
        for _ in 0..self.below(6) {
            let share = self.pick(&[15, 40, 80]);
            let operations = work
                .operations
                .indices()
                .filter(|_| self.with_probability(share))
                .collect();
            settings.limits.push(Limit {
                parallelism: 1 + self.below(3),
                operations,
            });
        }
        settings.buckets = index_vec![
            Bucket::Continuous {
                per_second: self.pick(&[0.1, 0.3, 0.5, 2.0]),
                burst: 1 + self.below(4),
            },
            Bucket::Window {
                requests: 1 + self.below(4),
                window: 4000,
            },
        ];
        settings.capacities = index_vec![1, 2];
        let contended = self.pick(&[0, 0, 40]);
        settings.behaviours = (0..3).map(|_| self.behaviour(contended, faults)).collect();
        for own in &mut settings.operations {
            *own = OperationSettings {
                behaviour: self.id_below(3),
                duration: self.maybe(20, Self::time),
                timeout: self.maybe(if faults { 3 } else { 0 }, Self::time),
                conflict: self.maybe(contended, |random| random.id_below(2)),
                lock: self.maybe(contended / 2, |random| random.id_below(2)),
                not_before: self.maybe(2, Self::time),
            };
        }
        let members = work
            .instances
            .indices()
            .filter(|_| self.with_probability(50))
            .collect();
        settings.services.push(Service {
            members,
            min_healthy: self.below(instances / 2 + 1),
        });
        if faults && self.with_probability(50) {
            self.add_object_rules(&mut settings, work);
        }
        settings
    }

    fn behaviour(&mut self, contended: u32, faults: bool) -> Behaviour {
        let retry = Retry {
            attempts: self.maybe(if faults { 60 } else { 0 }, |random| 1 + random.below(5)),
            delay: self.pick(&[300, 1000, 2000]),
            growth: self.pick(&[
                Growth::Factor(1.0),
                Growth::Factor(1.5),
                Growth::Factor(2.0),
                Growth::Fibonacci,
            ]),
            max_delay: Some(self.pick(&[1500, 20_000])),
            jitter: self.pick(&[Jitter::None, Jitter::None, Jitter::Full, Jitter::Half]),
            retry_after: self.with_probability(25),
        };
        Behaviour {
            latency: match self.below(6) {
                0 => Latency::Uniform {
                    min: 500,
                    max: 9000,
                },
                1 => Latency::LogNormal {
                    median: 2000,
                    p95: 9000,
                },
                2 => Latency::Samples(vec![0, 1000, 4000]),
                _ => Latency::Fixed(self.time()),
            },
            bucket: self.maybe(contended, |random| random.id_below(2)),
            extra_requests: self.pick(&[0, 0, 1, 5]),
            conflict_is_final: faults && self.with_probability(20),
            conflict_for: self.maybe(30, Self::time),
            conflict_is_shared: self.with_probability(30),
            patience: self.pick(&[0, 0, 3000, 40_000]),
            timeout_after_lock: self.with_probability(30),
            capacity: self.maybe(contended, |random| random.id_below(2)),
            retry: (!faults || self.with_probability(85)).then_some(retry),
            timeout: self.maybe(if faults { 25 } else { 0 }, |random| 2000 + random.time()),
            fail_rate: if faults {
                self.pick(&[0.0, 0.0, 0.1])
            } else {
                0.0
            },
            ready_after: if self.with_probability(40) {
                self.time()
            } else {
                0
            },
        }
    }

    fn add_object_rules(&mut self, settings: &mut Settings, work: &Work) {
        let instances = work.instances.len() as u32;
        settings.quotas = index_vec![1 + self.below(instances)];
        for _ in 0..instances {
            let old_name = self.maybe(30, |random| random.id_below(6));
            let new_name = if self.with_probability(70) {
                old_name
            } else {
                Some(self.id_below(6))
            };
            let compares = self.with_probability(60);
            let mut contents = |name: Option<NameKey>| {
                let name = name.filter(|_| compares)?;
                Some(ContentsKey::new(name.index() * 2 + self.below(2) as usize))
            };
            settings.objects.push(ObjectSettings {
                old_contents: contents(old_name),
                new_contents: contents(new_name),
                name_shows_after: self.maybe(50, Self::time),
                name_is_kept: self.with_probability(20),
                quota: self.maybe(50, |_| QuotaId::new(0)),
                old_name,
                new_name,
            });
        }
        for _ in 0..3 {
            let holder: InstanceId = self.id_below(instances);
            let held: InstanceId = self.id_below(instances);
            let existed = work.instances[holder].before != Before::Absent;
            if holder != held {
                settings.holdings.push(Holding {
                    holder,
                    held,
                    before: existed,
                    after: self.with_probability(40),
                });
            }
        }
    }
}
