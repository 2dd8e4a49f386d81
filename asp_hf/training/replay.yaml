# The passages that replay.py has a model label. They are model-written, and come from no corpus.
- entities: [person, city, country, university, date, profession, award]
  relations: [born in, studied at, spouse, received]
  passages:
    - Marie Curie was born in Warsaw in 1867 and moved to Paris, where she studied physics at the Sorbonne.
    - In July 1895 she married Pierre Curie, with whom she shared the Nobel Prize in Physics eight years later.
    - The son of a civil servant, Turing left Sherborne School for King's College, Cambridge, at the age of nineteen.
    - Frida Kahlo, a painter born in Coyoacán, married Diego Rivera in 1929 and followed him to Detroit.
    - His father kept an inn and wanted him to take it over, but an uncle paid for two more years of lessons.
    - Wangari Maathai earned her doctorate at the University of Nairobi and won the Nobel Peace Prize in 2004.
    - Nansen died of a heart attack on 13 May 1930 at his home near Oslo, and was given a state funeral.
- entities: [politician, political party, country, organization, election, location, person]
  relations: [member of, leader of, succeeded]
  passages:
    - Clement Attlee led the Labour Party to victory over the Conservatives in the 1945 general election.
    - Angela Merkel of the Christian Democratic Union succeeded Gerhard Schröder as Chancellor of Germany.
    - The African National Congress, the National Party and the Inkatha Freedom Party all sat in Nelson Mandela's cabinet.
    - Delegates from Brazil, India and Japan asked the United Nations in New York for seats on the Security Council.
    - The bill passed its second reading late on Tuesday, although several members had promised to vote against it.
    - In the 1932 presidential election Franklin D. Roosevelt, a Democrat, defeated Herbert Hoover in 42 states.
- entities: [company, person, money, percentage, date, product, city]
  relations: [founded, acquired, works for, headquartered in]
  passages:
    - Microsoft bought LinkedIn for $26.2 billion in December 2016, its largest purchase until then.
    - Ingvar Kamprad founded IKEA in 1943, and opened its first showroom in Älmhult ten years later.
    - Shares rose 4% on Friday after the retailer said that sales had grown faster than analysts expected.
    - Satya Nadella, who joined Microsoft from Sun Microsystems, became its chief executive in 2014.
    - Toyota began to sell the Prius in 1997, two years before Honda answered with the Insight.
    - Nestlé, which is based in Vevey, owns Nespresso and has a large stake in L'Oréal.
- entities: [city, country, river, mountain, landmark, region, distance]
  relations: [located in, capital of, flows through]
  passages:
    - The Danube runs for 2,850 km from the Black Forest to the Black Sea, past Vienna, Budapest and Belgrade.
    - Lisbon, the capital of Portugal, stands on the Tagus, a short tram ride from the Belém Tower.
    - Buses leave the old town every half hour in summer, and tickets can be bought from the driver.
    - Kilimanjaro rises in the north of Tanzania, close to the border with Kenya.
    - Most visitors to Peru spend a few days in Cusco before they go on to Machu Picchu.
    - The Nile flows through Sudan and Egypt, and reaches the Mediterranean north of Cairo.
- entities: [musician, band, album, song, genre, instrument, location]
  relations: [member of, performed by, composed]
  passages:
    - Miles Davis recorded Kind of Blue in New York with John Coltrane on saxophone and Bill Evans on piano.
    - Freddie Mercury wrote "Bohemian Rhapsody" for Queen's fourth album, A Night at the Opera.
    - Grieg studied at the Leipzig Conservatory, and wrote his Piano Concerto in A minor, Op. 16, in Denmark.
    - Bob Marley and Peter Tosh of the Wailers moved from ska to reggae in Kingston.
    - The first performance was badly rehearsed, and the score then lay in a drawer for thirty years.
    - Beethoven, a pupil of Haydn, finished the Ninth Symphony in Vienna when he was almost deaf.
- entities: [author, book, film, actor, director, character, year]
  relations: [wrote, directed, starred in]
  passages:
    - Mary Shelley began Frankenstein beside Lake Geneva and published it anonymously in 1818.
    - Sigourney Weaver played Ellen Ripley in Alien, which Ridley Scott directed in 1979.
    - Sherlock Holmes and Dr. Watson first meet in A Study in Scarlet.
    - Chinua Achebe wrote Things Fall Apart while he worked for Nigerian radio.
    - show me a funny film from the nineties with robin williams in it
    - Akira Kurosawa cast Toshiro Mifune in sixteen films, among them Rashomon and Seven Samurai.
- entities: [scientist, chemical, planet, theory, field of study, organism, institution]
  relations: [discovered, works at, part of]
  passages:
    - Einstein's general relativity explained the orbit of Mercury, which Newtonian mechanics could not.
    - Joseph Priestley discovered oxygen by heating mercuric oxide with a lens.
    - The samples were dried overnight, weighed twice and stored in the dark until they were needed.
    - Thomas Hunt Morgan bred fruit flies at Columbia University and laid the ground for modern genetics.
    - The air of Venus is mostly carbon dioxide, under clouds of sulfuric acid.
    - William Herschel found Uranus in 1781, and was made a fellow of the Royal Society that year.
- entities: [drug, disease, symptom, body part, dose, medical procedure]
  relations: [treats, causes]
  passages:
    - Malaria brings fever and chills, and can damage the liver and the spleen.
    - Doctors treat type 2 diabetes with metformin, often starting at 500 mg a day.
    - The clinic is closed on public holidays, so please book your next appointment early.
    - An X-ray showed a fracture of the left wrist, and ibuprofen eased the pain.
- entities: [software, programming language, company, device, method, person]
  relations: [developed, used for, written in]
  passages:
    - Guido van Rossum released Python in 1991, the year in which Linus Torvalds announced Linux.
    - Mozilla develops Firefox, parts of which are written in Rust.
    - If the printer still does not respond, switch it off, wait ten seconds and try again.
    - Google ranked pages with PageRank, an algorithm devised by Larry Page and Sergey Brin.
    - my iphone keeps crashing whenever i open spotify or whatsapp
- entities: [athlete, team, competition, sport, stadium, country, date]
  relations: [plays for, won]
  passages:
    - Usain Bolt of Jamaica ran 100 metres in 9.58 seconds at the World Championships on 16 August 2009.
    - Michael Jordan won six NBA Finals with the Chicago Bulls, and tried baseball in between.
    - The visitors equalised just before half time, but had a defender sent off soon after the break.
    - England won the World Cup at Wembley, where Geoff Hurst of West Ham United scored three goals.
    - Serena Williams took her seventh Wimbledon title in July 2016.
- entities: [person, war, battle, country, location, date, ship]
  relations: [fought in, took place in, killed]
  passages:
    - Nelson was shot aboard HMS Victory at the Battle of Trafalgar on 21 October 1805.
    - Gavrilo Princip killed Archduke Franz Ferdinand in Sarajevo, a month before the First World War began.
    - The town was burnt twice in the following century, and little of its wall is left.
    - Saladin won the Battle of Hattin in 1187 and entered Jerusalem that October.
    - Under Suleiman the Ottoman Empire took Rhodes and most of Hungary.
- entities: [food, cuisine, restaurant, location, time, price, animal]
  relations: [made from, located in]
  passages:
    - find me a cheap thai place near the station that is open after 10 pm
    - Pesto is made from basil, garlic, pine nuts and olive oil, and comes from Genoa.
    - We had lunch at Pizza Hut at noon, and paid £24 for two salads and a lemonade.
    - Otters eat fish and crabs, and herons often hunt along the same bank.
    - Stir over a low heat for five minutes, then leave the pan to cool.
- entities: [person, organization, location, miscellaneous]
  relations: [works for, lives in, based in]
  passages:
    - The Red Cross sent Swiss and Norwegian doctors to Haiti after the earthquake, Reuters reported.
    - Christine Lagarde told reporters in Frankfurt that the European Central Bank would keep its rates unchanged.
    - Alice had not gone far when she met the Duchess, who asked whether she had seen the Queen.
    - NASA chose Neil Armstrong, who lived in Houston, to command Apollo 11.
    - Nobody spoke. She put down her cup, crossed the room and looked out at the rain.
    - The BBC broadcasts from London in English, Arabic and some forty other languages.
- entities: [email, phone number, address, date, money, job title, organization]
  relations: [works for]
  passages:
    - Write to help@example.org or call 020 7946 0123 before 5 March.
    - The tenant shall pay $1,200 on the first day of each month, at 14 Station Road.
    - Thanks for your message! I am away until Monday and will answer when I am back.
    - Siemens is looking for a software engineer and two accountants, to start in September.
